#include "image/cropped_panorama.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "core/limits.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace ibl {
namespace {

constexpr const char* photo_sphere = "http://ns.google.com/photos/1.0/panorama/";

/// Stitchers round their tags, and so does a program that resizes the picture.
constexpr double rounding_pixels = 2;

bool lies_on_sphere(const PanoramaCrop& crop) {
    constexpr double longest_side = 1e9;
    const glm::dvec2 slack = rounding_pixels + crop.sphere / 100.0;
    const auto is_within = [](glm::dvec2 value, glm::dvec2 least, glm::dvec2 most) {
        return glm::all(glm::greaterThanEqual(value, least)) && glm::all(glm::lessThanEqual(value, most));
    };
    return is_within(crop.sphere, glm::dvec2(1), glm::dvec2(longest_side)) &&
           is_within(crop.size, glm::dvec2(1), crop.sphere + slack) &&
           is_within(crop.corner, {-crop.sphere.x, -slack.y}, {crop.sphere.x, crop.sphere.y - crop.size.y + slack.y});
}

/// As fine as the picture, unless a small picture would then ask for gigabytes of black.
int rows_of_sphere(const Image& picture, const PanoramaCrop& crop, const ImageSource& source) {
    const double rows = std::max(std::round(crop.sphere.x * picture.width / crop.size.x / 2), 1.0);
    const double most_texels =
        std::clamp<double>(16.0 * static_cast<double>(picture.pixel_count()), 8192 * 4096, limits::image_pixels);
    const auto most_rows = static_cast<int>(std::sqrt(most_texels / 2));
    if (rows <= most_rows) return static_cast<int>(rows);
    source.warn(fmt::format("it is a small part of a panorama of {:.0f} x {:.0f}, which is reduced to {} x {}",
                            2 * rows, rows, 2 * most_rows, most_rows));
    return most_rows;
}

/// A column or a row of the picture, and how much of one of the sphere's it covers.
struct Coverage {
    std::size_t index;
    float share;
};

/// For each of the sphere's `count` columns (`axis` 0) or rows (1). Columns go on round the seam.
std::vector<std::vector<Coverage>> coverage_along(int axis, const PanoramaCrop& crop, int stored, int count) {
    const double scale = count / crop.sphere[axis];
    const double step = crop.size[axis] * scale / stored;
    const double start = crop.corner[axis] * scale;
    std::vector<std::vector<Coverage>> covered(count);
    for (int index = 0; index < stored; ++index) {
        const double from = start + index * step;
        const double to = std::min(from + step, start + count);  // what overlaps its own start counts once
        for (auto texel = static_cast<int>(std::floor(from)); texel < to; ++texel) {
            const double share = std::min(to, texel + 1.0) - std::max<double>(from, texel);
            if (share > 0 && (axis == 0 || (texel >= 0 && texel < count)))
                covered[(texel % count + count) % count].push_back(
                    {static_cast<std::size_t>(index), static_cast<float>(share)});
        }
    }
    return covered;
}

}  // namespace

std::optional<PanoramaCrop> panorama_crop(const Xmp& xmp, const Image& picture, const ImageSource& source) {
    const auto ignore = [&](const std::string& cause) {
        source.warn(fmt::format("its panorama tags (GPano) are ignored, so it covers the whole sphere: {}", cause));
        return std::nullopt;
    };
    const auto tag = [&](const std::string& name, double absent) {
        const std::vector<double> values = xmp.numbers(photo_sphere + name + "Pixels");
        return values.empty() ? absent : values[0];
    };
    if (xmp.is_damaged(photo_sphere)) return ignore("its XMP is not well-formed");
    const std::vector<std::string> projection = xmp.texts(photo_sphere + std::string("ProjectionType"));
    if (!projection.empty() && lower_case(projection[0]) != "equirectangular")
        return ignore(fmt::format("its projection is \"{}\", not equirectangular", printable_ascii(projection[0])));
    if (xmp.texts(photo_sphere + std::string("FullPanoWidthPixels")).empty()) return std::nullopt;

    PanoramaCrop crop;
    crop.sphere.x = tag("FullPanoWidth", 0);
    crop.sphere.y = tag("FullPanoHeight", std::floor(crop.sphere.x / 2));
    crop.size = {tag("CroppedAreaImageWidth", picture.width), tag("CroppedAreaImageHeight", picture.height)};
    const glm::dvec2 margin = crop.sphere - crop.size;
    if (glm::all(glm::lessThanEqual(glm::abs(margin), glm::dvec2(1)))) return std::nullopt;
    crop.corner = {tag("CroppedAreaLeft", margin.x / 2), tag("CroppedAreaTop", margin.y / 2)};
    if (!lies_on_sphere(crop)) {
        return ignore(fmt::format("{:g} x {:g} pixels at {:g}, {:g} do not lie in a panorama of {:g} x {:g}",
                                  crop.size.x, crop.size.y, crop.corner.x, crop.corner.y, crop.sphere.x,
                                  crop.sphere.y));
    }
    const glm::dvec2 scale = glm::dvec2(picture.width, picture.height) / crop.size;
    if (std::abs(scale.x - scale.y) > scale.x / 100 + rounding_pixels / std::min(crop.size.x, crop.size.y)) {
        return ignore(fmt::format("they are for {:g} x {:g} pixels, and it has since been cut or stretched to {} x {}",
                                  crop.size.x, crop.size.y, picture.width, picture.height));
    }
    return crop;
}

Image place_on_sphere(const Image& picture, const PanoramaCrop& crop, const ImageSource& source) {
    const int height = rows_of_sphere(picture, crop, source);
    Image map{.width = 2 * height, .height = height, .from_integers = picture.from_integers};
    if (!fits_in_memory(sizeof(Color) * map.pixel_count())) source.fail(not_enough_memory("its whole panorama"));
    map.rgb.resize(3 * map.pixel_count());
    const auto columns = coverage_along(0, crop, picture.width, map.width);
    const auto rows = coverage_along(1, crop, picture.height, map.height);
    parallel_for(rows.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            for (std::size_t x = 0; x < columns.size(); ++x) {
                Color sum(0);
                for (const Coverage& row : rows[y]) {
                    for (const Coverage& column : columns[x])
                        sum += picture.color(row.index * picture.width + column.index) * (row.share * column.share);
                }
                for (int c = 0; c < 3; ++c) map.rgb[3 * (y * columns.size() + x) + c] = sum[c];
            }
        }
    });
    return map;
}

}  // namespace ibl
