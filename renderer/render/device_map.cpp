#include "render/device_map.hpp"

#include <numbers>

#include "prepare/irradiance.hpp"
#include "prepare/map_bins.hpp"
#include "prepare/map_sampling.hpp"

namespace ibl {
namespace {

std::span<const float> padded_texels(const Image& map) {
    return {map.rgb.data(), map.rgb.size() + bulk_padding / sizeof(float)};
}

}  // namespace

DeviceMap::DeviceMap(Device& device, Image map, MapTexture storage)
    : map_(std::move(map)), irradiance_(device.allocate(0)), plain_texels_(irradiance_) {
    store_as(device, storage);
}

void DeviceMap::note_panels(Device& device, std::vector<kernel::Panel> panels, const Image& plain, float intensity) {
    panels_ = std::move(panels);
    plain_ = {plain.width, plain.height, intensity, static_cast<int>(panels_.size())};
    plain_texels_ = device.borrow(padded_texels(plain));
}

void DeviceMap::store_as(Device& device, MapTexture storage) {
    texels_ = {};  // first, so that two are never held
    texels_ = storage == MapTexture::image ? device.upload_image(map_.rgb, map_.width, map_.height)
                                           : device.borrow(padded_texels(map_));
}

const DeviceMap::Sampling& DeviceMap::sampling(Device& device, bool upper_half_only, bool fine) {
    std::optional<Sampling>& kept = samplings_.at((upper_half_only ? 1 : 0) + (fine ? 2 : 0));
    if (!kept) {
        const MapSampling built =
            build_map_sampling(map_, upper_half_only, fine ? kernel::FINE_SLOTS : kernel::COARSE_SLOTS);
        const auto slots = std::as_bytes(std::span(built.slots));
        const Memory tables = device.allocate_for_random_reads(sizeof(kernel::MapTables) + slots.size());
        device.write(tables, std::as_bytes(std::span(built.tables.get(), 1)));
        device.write(tables, slots, sizeof(kernel::MapTables));
        kept = {tables, built.importance_floor, built.sampled_rows};
    }
    return *kept;
}

const BrightPart& DeviceMap::bright_part(bool upper_half_only) {
    std::optional<BrightPart>& kept = bright_parts_.at(upper_half_only ? 1 : 0);
    return kept ? *kept : kept.emplace(find_bright_part(map_, rows_in_sight(map_, upper_half_only)));
}

const Memory& DeviceMap::bright_slots(Device& device, bool upper_half_only) {
    std::optional<Memory>& kept = bright_slots_.at(upper_half_only ? 1 : 0);
    return kept ? *kept
                : kept.emplace(device.upload(
                      slots_of(bright_part(upper_half_only), map_, rows_in_sight(map_, upper_half_only))));
}

const DeviceMap::Bins& DeviceMap::bins(Device& device) {
    if (bins_) return *bins_;
    const BinnedMap binned = cut_into_bins(map_);
    return bins_.emplace(Bins{device.upload(std::span(binned.bins.get(), 1)), binned.texel_to_bin});
}

void DeviceMap::prepare_irradiance(Device& device) {
    if (irradiance_.bytes() == 0)
        irradiance_ = device.upload(std::span<const kernel::Irradiance>(tabulate_irradiance(map_).get(), 1));
}

kernel::Environment DeviceMap::describe(kernel::Environment environment, const Sampling& sampling) const {
    environment.width = map_.width;
    environment.height = map_.height;
    environment.texel_width = 1 / static_cast<float>(map_.width);
    environment.texel_height = 1 / static_cast<float>(map_.height);
    environment.texel_solid_angle =
        static_cast<float>(2 * std::numbers::pi * std::numbers::pi / static_cast<double>(map_.pixel_count()));
    if (!panels_.empty()) environment.intensity = 1;
    environment.sampled_rows = sampling.rows;
    environment.importance_floor = sampling.importance_floor;
    return environment;
}

}  // namespace ibl
