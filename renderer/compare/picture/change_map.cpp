#include "compare/picture/change_map.hpp"

#include "compare/flip/flip_comparison.hpp"
#include "compare/layers/layer_comparison.hpp"
#include "compare/noise/noise_comparison.hpp"
#include "compare/noise/real_change.hpp"
#include "compare/prepared_pair.hpp"
#include "compare/threshold_comparison.hpp"

namespace ibl {
namespace {

/// With only the faults marked.
ChangeMap map_faults(const ImagePair& pair) {
    // The larger of the two, not a canvas around both: that of a tall image and a wide one could be huge.
    const Image& frame = pair.golden.pixel_count() > pair.image.pixel_count() ? pair.golden : pair.image;
    ChangeMap map{.width = frame.width,
                  .height = frame.height,
                  .changes = std::vector<float>(frame.pixel_count()),
                  .findings = std::vector(frame.pixel_count(), Finding::outside)};
    for (int y = 0; y < std::min(pair.image.height, pair.golden.height); ++y) {
        std::fill_n(&map.findings[pixel_at(frame, 0, y)], std::min(pair.image.width, pair.golden.width),
                    Finding::non_finite);
    }
    pair.for_each_finite([&](int x, int y, const glm::vec4&, const glm::vec4&) {
        map.findings[pixel_at(frame, x, y)] = Finding::measured;
    });
    for (std::size_t pixel = 0; pixel < pair.mask.size(); ++pixel) {
        if (!pair.counts(pixel)) map.findings[pixel] = Finding::left_out;
    }
    return map;
}

void map_thresholds(const ImagePair& pair, const CompareOptions& options, ChangeMap& map) {
    const ThresholdVerdict verdict = compare_with_thresholds(pair, options);
    pair.for_each_finite([&](int x, int y, const glm::vec4&, const glm::vec4&) {
        const std::size_t from = pixel_at(pair.image, x, y);
        const std::size_t to = map.index(x, y);
        map.changes[to] = verdict.errors[from];
        map.findings[to] = verdict.significance[from] > 1 ? Finding::failed : Finding::tolerated;
    });
    map.caption = verdict.max_error > 0 ? "image minus golden" : "no change in colour";
}

void map_beyond_noise(const ImagePair& pair, const Comparison& comparison, ChangeMap& map) {
    std::optional<PixelRegion> region = comparison.region;
    if (region) region = {region->x - pair.origin.x, region->y - pair.origin.y, region->width, region->height};
    // Where a layer fails, the region may be the layer's.
    if (!map.failed_layers.empty()) region = compare_with_noise(pair.image, pair.golden).region;
    map.quantity = Quantity::share;
    map.caption = region ? "change beyond noise" : "no change beyond noise";
    if (region) map.changes = estimate_real_change(pair, *region, comparison.change);
}

void map_flip(const ImagePair& pair, const CompareOptions& options, ChangeMap& map) {
    FlipVerdict verdict = compare_with_flip(pair, options);
    map.quantity = Quantity::flip;
    map.caption = verdict.error.is_hdr ? "HDR-FLIP error" : "FLIP error";
    map.changes = std::move(verdict.errors);
}

void map_layers(const ImagePair& pair, const CompareOptions& options, ChangeMap& map) {
    const ChangeMarks marks = compare_layers(pair, options).marks;
    for (std::size_t pixel = 0; pixel < marks.size(); ++pixel) {
        Finding& finding = map.findings[pixel];
        if (marks[pixel] != 0 && finding != Finding::failed) finding = Finding::in_layer;
    }
}

/// Of the pair's own pixels.
ChangeMap map_pair(const PreparedPair& prepared, const CompareOptions& options, const Comparison& comparison) {
    const ImagePair pair = prepared.pair();
    ChangeMap map = map_faults(pair);
    for (const LayerComparison& layer : comparison.layers) {
        if (!layer.agree && layer.region) map.failed_layers += (map.failed_layers.empty() ? "" : ", ") + layer.name;
    }
    const bool has_faults =
        !prepared.mismatch().empty() || std::ranges::find(map.findings, Finding::non_finite) != map.findings.end();
    if (comparison.mode == CompareMode::threshold) {
        map_thresholds(pair, options, map);
    } else if (has_faults) {
        map.caption = "not compared";
    } else if (comparison.mode == CompareMode::flip) {
        map_flip(pair, options, map);
    } else {
        map_beyond_noise(pair, comparison, map);
    }
    if (!map.failed_layers.empty()) map_layers(pair, options, map);
    return map;
}

/// Lays `part` at `corner` of a map of `size`, of which the rest was left out.
ChangeMap framed(ChangeMap part, glm::ivec2 corner, glm::ivec2 size) {
    if (corner == glm::ivec2(0) && size == glm::ivec2(part.width, part.height)) return part;
    ChangeMap whole = part;
    whole.width = size.x;
    whole.height = size.y;
    whole.changes.assign(whole.index(0, size.y), 0);
    whole.findings.assign(whole.index(0, size.y), Finding::left_out);
    for (int y = std::max(corner.y, 0); y < std::min(corner.y + part.height, size.y); ++y) {
        for (int x = std::max(corner.x, 0); x < std::min(corner.x + part.width, size.x); ++x) {
            whole.changes[whole.index(x, y)] = part.changes[part.index(x - corner.x, y - corner.y)];
            whole.findings[whole.index(x, y)] = part.findings[part.index(x - corner.x, y - corner.y)];
        }
    }
    return whole;
}

/// `golden` is as it was given: the prepared one is black under the mask.
void add_backdrop(const Image& golden, glm::ivec2 corner, ChangeMap& map) {
    map.backdrop.resize(map.changes.size());
    for (int y = std::max(corner.y, 0); y < std::min(corner.y + golden.height, map.height); ++y) {
        for (int x = std::max(corner.x, 0); x < std::min(corner.x + golden.width, map.width); ++x) {
            const float light = luminance(golden.color(pixel_at(golden, x - corner.x, y - corner.y)));
            if (light > 0 && std::isfinite(light)) map.backdrop[map.index(x, y)] = light;
        }
    }
}

}  // namespace

ChangeMap map_change(const Image& image, const Image& golden, const CompareOptions& options,
                     const Comparison& comparison) {
    const PreparedPair prepared(image, golden, options);
    ChangeMap map = map_pair(prepared, options, comparison);
    map.region = comparison.region;
    const Placement place = golden.place();
    const glm::ivec2 size(place.whole_width, place.whole_height);
    if (size != glm::ivec2(image.place().whole_width, image.place().whole_height)) {
        add_backdrop(golden, {0, 0}, map);
        return map;
    }
    if (!prepared.mismatch().empty()) {
        map = {.caption = "no pixel to compare"};
    }
    map = framed(std::move(map), prepared.pair().origin, size);
    add_backdrop(golden, {place.x, place.y}, map);
    return map;
}

}  // namespace ibl
