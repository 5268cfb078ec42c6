#include "render/device_map.hpp"

#include <numbers>

#include "prepare/irradiance.hpp"
#include "prepare/map_sampling.hpp"

namespace ibl {

DeviceMap::DeviceMap(Device& device, Image map, MapStorage storage)
    : map_(std::move(map)), slots_(device.allocate(0)), irradiance_(slots_) {
    const std::span<const float> padded(map_.rgb.data(), map_.rgb.size() + bulk_padding / sizeof(float));
    texels_ =
        storage == MapStorage::image ? device.upload_image(map_.rgb, map_.width, map_.height) : device.borrow(padded);
}

void DeviceMap::prepare_sampling(Device& device, bool above_ground) {
    if (slots_.bytes() > 0 && above_ground == above_ground_) return;
    const MapSampling sampling = build_map_sampling(map_, above_ground);
    slots_ = device.upload(sampling.table);
    importance_floor_ = sampling.importance_floor;
    worth_sampling_ = sampling.worth_sampling;
    above_ground_ = above_ground;
}

void DeviceMap::prepare_irradiance(Device& device) {
    if (irradiance_.bytes() == 0) irradiance_ = device.upload(tabulate_irradiance(map_));
}

kernel::Environment DeviceMap::describe(kernel::Environment environment) const {
    environment.width = map_.width;
    environment.height = map_.height;
    environment.texel_width = 1 / static_cast<float>(map_.width);
    environment.texel_height = 1 / static_cast<float>(map_.height);
    environment.texel_solid_angle =
        static_cast<float>(2 * std::numbers::pi * std::numbers::pi / static_cast<double>(map_.pixel_count()));
    environment.sampled_rows = above_ground_ ? map_.height / 2 : map_.height;
    environment.importance_floor = importance_floor_;
    environment.worth_sampling = worth_sampling_ ? 1 : 0;
    return environment;
}

}  // namespace ibl
