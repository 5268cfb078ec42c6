#include "report/job_pictures.hpp"

#include <algorithm>
#include <cstdlib>

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "core/files.hpp"
#include "image/image_file.hpp"
#include "report/batch_report.hpp"

namespace ibl {
namespace {

// Whole pictures would make a page of many failures too large to open.
constexpr int detail_side = 256;

std::size_t byte_at(const DisplayImage& picture, int x, int y) {
    return 4 * (static_cast<std::size_t>(y) * picture.width + x);
}

/// The middle of the region. That of a large one may hold no change at all, so there it is the pixel that differs most.
glm::ivec2 focus_in(const PixelRegion& region, const DisplayImage& render, const DisplayImage& golden) {
    glm::ivec2 focus(region.x + region.width / 2, region.y + region.height / 2);
    if (std::max(region.width, region.height) <= detail_side) return focus;
    int largest = 0;
    for (int y = std::max(region.y, 0); y < std::min({region.y + region.height, render.height, golden.height}); ++y) {
        for (int x = std::max(region.x, 0); x < std::min({region.x + region.width, render.width, golden.width}); ++x) {
            int gap = 0;
            for (int c = 0; c < 4; ++c) {
                gap += std::abs(render.rgba[byte_at(render, x, y) + c] - golden.rgba[byte_at(golden, x, y) + c]);
            }
            if (gap <= largest) continue;
            largest = gap;
            focus = {x, y};
        }
    }
    return focus;
}

PixelRegion detail_around(glm::ivec2 focus, const DisplayImage& picture) {
    const glm::ivec2 whole(picture.width, picture.height);
    const glm::ivec2 size = glm::min(whole, detail_side);
    const glm::ivec2 corner = glm::clamp(focus - size / 2, glm::ivec2(0), whole - size);
    return {corner.x, corner.y, size.x, size.y};
}

DisplayImage cut_out(const DisplayImage& picture, const PixelRegion& region) {
    DisplayImage part{.width = region.width, .height = region.height};
    part.rgba.resize(byte_at(part, 0, part.height));
    for (int y = 0; y < part.height; ++y) {
        std::copy_n(&picture.rgba[byte_at(picture, region.x, region.y + y)], 4 * part.width,
                    &part.rgba[byte_at(part, 0, y)]);
    }
    return part;
}

}  // namespace

DisplayImage shown_in_place(DisplayImage part, const Placement& place) {
    if (place == Placement{0, 0, part.width, part.height}) return part;
    DisplayImage whole{.width = place.whole_width, .height = place.whole_height};
    whole.rgba.assign(byte_at(whole, 0, whole.height), 0);
    for (int y = std::max(place.y, 0); y < std::min(place.y + part.height, whole.height); ++y) {
        for (int x = std::max(place.x, 0); x < std::min(place.x + part.width, whole.width); ++x) {
            std::copy_n(&part.rgba[byte_at(part, x - place.x, y - place.y)], 4, &whole.rgba[byte_at(whole, x, y)]);
        }
    }
    return whole;
}

JobPictures keep_pictures(const ShownPictures& shown, const std::optional<Comparison>& comparison,
                          const std::filesystem::path& stem) {
    std::optional<glm::ivec2> focus;
    if (comparison && comparison->region && shown.render && shown.golden) {
        focus = focus_in(*comparison->region, *shown.render, *shown.golden);
    }
    const auto store = [&](const std::string& suffix, const std::string& bytes) {
        std::filesystem::path file = stem;
        write_file(file += suffix, bytes);
        return file;
    };
    const auto keep = [&](const std::optional<DisplayImage>& picture, const std::string& suffix, auto encode,
                          PictureNotes& notes) -> std::filesystem::path {
        if (!picture) return {};
        notes = {.width = picture->width, .height = picture->height};
        if (focus) {
            notes.detail_at = detail_around(*focus, *picture);
            notes.detail =
                store(suffix + "-detail", encode_image(cut_out(*picture, notes.detail_at), ImageFormat::png));
        }
        return store(suffix, encode(*picture));
    };
    JobPictures kept;
    kept.render = keep(shown.render, "-render", encode_preview, kept.render_notes);
    kept.golden = keep(shown.golden, "-golden", encode_preview, kept.golden_notes);
    kept.difference = keep(shown.difference, "-difference", encode_difference_preview, kept.difference_notes);
    return kept;
}

}  // namespace ibl
