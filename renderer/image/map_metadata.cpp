#include "image/map_metadata.hpp"

#include <fstream>
#include <new>
#include <utility>

#include "core/hash.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "image/cropped_panorama.hpp"
#include "image/gain_map.hpp"

namespace ibl {
namespace {

/// Not the texels that result, whose last bits depend on the processor.
std::string hash_of_gain_map(const GainMap& gain_map) {
    const GainCurve& curve = gain_map.curve;
    Hasher hasher;
    for (const Color& values : {curve.least_stops, curve.most_stops, curve.gamma, curve.base_offset, curve.hdr_offset})
        hasher.add_value(values);
    hasher.add_value(curve.is_apples).add_value(glm::mat3(gain_map.to_rec709));
    return hasher.add_value(gain_map.size).add_values(gain_map.levels).hex();
}

}  // namespace

std::optional<std::string> apply_map_metadata(const std::filesystem::path& path, Image& image,
                                              const WarningSink& warn) {
    std::ifstream stream(path, std::ios::binary);
    ImageSource source(stream, to_utf8(path), warn);
    std::string applied;
    try {
        if (const auto gain_map = std::exchange(image.lacks_gain_map, false) ? read_gain_map(source) : std::nullopt) {
            apply_gain_map(*gain_map, image);
            applied += hash_of_gain_map(*gain_map);
        }
        if (const auto crop = panorama_crop(read_xmp(source), image, source)) {
            image = place_on_sphere(image, *crop, source);
            applied += Hasher().add_value(crop->sphere).add_value(crop->corner).add_value(crop->size).hex();
        }
    } catch (const std::bad_alloc&) {
        source.fail(not_enough_memory("its pixels"));
    }
    return applied.empty() ? std::nullopt : std::optional(applied);
}

}  // namespace ibl
