#include "job/map_loading.hpp"

#include <fmt/core.h>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "image/image_file.hpp"
#include "post/color_space.hpp"
#include "prepare/map.hpp"

namespace ibl {
namespace {

/// Of the map as stored, so that all devices agree on it. Parts and checkpoints hold it: it must never change.
std::string map_hash(const Image& map) {
    Hasher hasher;
    if (map.to_rec709) hasher.add_value(glm::mat3(*map.to_rec709));
    return hasher.add_value(map.width).add_values(map.rgb).hex();
}

/// Halves a map until the device can hold it.
void fit_to_device(const DeviceInfo& device, MapFile& file, const WarningSink& warn) {
    const std::uint64_t most_texels =
        (std::min(device.largest_buffer_bytes, device.memory_bytes / 2) - bulk_padding) / sizeof(Color);
    Image& map = file.texels;
    if (map.pixel_count() <= most_texels) return;
    glm::ivec2 size(map.width, map.height);
    while (static_cast<std::uint64_t>(size.x) * size.y > most_texels) size = (size + 1) / 2;
    warn(fmt::format("{}: {} x {} does not fit in the memory of {}, so it is reduced to {} x {} with its energy kept",
                     file.name, map.width, map.height, device.name, size.x, size.y));
    map = reduce_map(map, size.x, size.y);
}

}  // namespace

MapFile read_map(const Environment& environment, const WarningSink& warn) {
    if (environment.file.empty()) return {constant_map(environment.color), "the environment's colour"};
    return {read_image(environment.file, ImageContent::color, warn), to_utf8(environment.file)};
}

LoadedMap load_map(Device& device, MapFile file, const KernelFormRequest& request, const WarningSink& warn) {
    Image& texels = file.texels;
    std::string hash = map_hash(texels);
    convert_to_rec709(device, texels);
    clear_invalid_texels(texels, file.name, warn);
    fit_to_device(device.info(), file, warn);
    const KernelForm form = choose_kernel_form(device.info(), request, texels, warn);
    return {DeviceMap(device, std::move(texels), form.storage), form, std::move(hash)};
}

}  // namespace ibl
