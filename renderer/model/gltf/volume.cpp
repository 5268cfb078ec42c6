#include "model/gltf/volume.hpp"

#include <algorithm>

namespace ibl::gltf {
namespace {

float within_range_of(Parameter parameter, double value) {
    return static_cast<float>(std::clamp(value, parameter->low, parameter->high));
}

}  // namespace

void read_volume(const tinygltf::ExtensionMap& extensions, Material& material) {
    const tinygltf::Value& volume = extension(extensions, "KHR_materials_volume");
    if (number_or(member(volume, "thicknessFactor"), 0) <= 0) return;
    material.set("solid", 1).set("priority", 1);

    const double dispersion = number_or(member(extension(extensions, "KHR_materials_dispersion"), "dispersion"), 0);
    material.set("dispersion", within_range_of("dispersion", dispersion));

    if (const double distance = number_or(member(volume, "attenuationDistance"), 0); distance > 0)
        material.set("attenuation_distance", within_range_of("attenuation_distance", distance));
    if (const tinygltf::Value& list = member(volume, "attenuationColor"); list.ArrayLen() >= 3) {
        const auto channel = [&](int i) { return within_range_of("attenuation_color", number_or(list.Get(i), 1)); };
        material.set("attenuation_color", Color(channel(0), channel(1), channel(2)));
    }
}

}  // namespace ibl::gltf
