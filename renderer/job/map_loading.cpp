#include "job/map_loading.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "device/driver_faults.hpp"
#include "ibl/error.hpp"
#include "image/cube_cross.hpp"
#include "image/image_file.hpp"
#include "image/map_metadata.hpp"
#include "image/round_probe.hpp"
#include "inspect/map_faults.hpp"
#include "model/array/array.hpp"
#include "prepare/map.hpp"
#include "prepare/panels.hpp"
#include "prepare/studios.hpp"
#include "prepare/view.hpp"

namespace ibl {
namespace {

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

bool is_read_as_cross(const MapFile& file, MapShape shape, const WarningSink& warn) {
    const Image& map = file.texels;
    if (shape == MapShape::cross) {
        if (has_shape_of_cross(map)) return true;
        throw InputError(fmt::format(R"({}: environment.layout is "cross", but {} x {} is neither 4:3 nor 3:4)",
                                     file.name, map.width, map.height));
    }
    if (!looks_like_cross(map)) return false;
    if (shape == MapShape::automatic) return true;
    warn(fmt::format("{}: looks like a cube cross, but environment.layout names a latitude-longitude map", file.name));
    return false;
}

/// Kernels know only latitude-longitude maps.
void resample_probe(MapFile& file, RoundProbe kind, const WarningSink& warn) {
    const Image& probe = file.texels;
    if (std::abs(probe.width - probe.height) > probe.width / 20) {
        throw InputError(
            fmt::format("{}: environment.layout names a round probe, but {} x {} is not square; crop it to the ball",
                        file.name, probe.width, probe.height));
    }
    clear_invalid_texels(file.texels, survey_map(probe).bad, file.name, warn);
    file.texels = unwrap_round_probe(probe, kind);
    file.hash = Hasher().add("round").add_value(kind).add(file.hash).hex();
}

/// Likewise.
void resample_cross(MapFile& file, const WarningSink& warn) {
    clear_invalid_texels(file.texels, survey_map(file.texels).bad, file.name, warn);
    const bool from_integers = file.texels.from_integers;
    const Cubemap cube = fold_cross(std::exchange(file.texels, {}));
    file.texels = to_latitude_longitude(cube);
    file.texels.from_integers = from_integers;
    file.hash = Hasher().add("cross").add(file.hash).hex();
}

MapFile texels_of_map(const Environment& environment, const WarningSink& warn) {
    if (environment.array) {
        Image texels = image_of_array(*environment.array);
        texels.alpha = {};
        return {std::move(texels), "environment.file"};
    }
    MapImage map = read_map_image(environment.file, warn);
    if (const auto applied = apply_map_metadata(environment.file, map.texels, warn))
        map.hash = Hasher().add(map.hash).add(*applied).hex();
    return {std::move(map.texels), to_utf8(environment.file), std::move(map.hash)};
}

void warn_of_faults(const MapFile& file, const MapSurvey& survey, const WarningSink& warn) {
    if (file.texels.attributes.contains(made_map_attribute)) return;
    for (const MapFault& fault : find_map_faults(file.texels, survey)) {
        if (!fault.may_be_meant) warn(fmt::format("{}: {}", file.name, fault.text));
    }
}

}  // namespace

MapFile read_map(const Environment& environment, const WarningSink& warn) {
    if (environment.preset != Preset::uniform)
        return {studio_map(environment.preset), "the preset", studio_hash(environment.preset)};
    if (environment.file.empty() && !environment.array)
        return {constant_map(environment.color), "the environment's colour"};
    MapFile file = texels_of_map(environment, warn);
    file.is_picture = true;
    if (environment.shape == MapShape::mirror_ball || environment.shape == MapShape::angular) {
        resample_probe(file, environment.shape == MapShape::angular ? RoundProbe::angular : RoundProbe::mirror_ball,
                       warn);
    } else if (is_read_as_cross(file, environment.shape, warn)) {
        resample_cross(file, warn);
    }
    return file;
}

LoadedMap load_map(Device& device, MapFile file, const KernelFormRequest& request, const WarningSink& warn) {
    Image& texels = file.texels;
    const MapSurvey survey = survey_map(texels);
    if (file.is_picture) warn_of_faults(file, survey, warn);
    clear_invalid_texels(texels, survey.bad, file.name, warn);
    fit_to_device(device.info(), file, warn);
    const KernelForm form = device.forms().best(choose_kernel_form(device.info(), request, texels, warn), request);
    return {DeviceMap(device, std::move(texels), form.storage), form, std::move(file.hash), request};
}

std::string hash_with_panels(const LoadedMap& plain, const Environment& environment) {
    Hasher hasher;
    hasher.add(plain.hash).add_each(environment.intensity, environment.rotation, environment.layout);
    add_panels(environment.panels, hasher);
    return hasher.hex();
}

LoadedMap with_panels(Device& device, const LoadedMap& plain, const Environment& environment, const WarningSink& warn) {
    // Sharp rays read the plain map, so this one may be coarser. That keeps it quick to move a panel.
    constexpr int widest = 4096;
    const Image& whole = plain.on_device.image();
    const bool is_large = whole.width > widest || whole.height > widest / 2;
    const Image reduced =
        is_large ? reduce_map(whole, std::min(whole.width, widest), std::min(whole.height, widest / 2)) : Image();
    const kernel::Environment placed = prepare_environment(environment);
    Image map = enlarge_map(is_large ? reduced : whole, width_for_panels(environment.panels), 0, placed.intensity);
    std::vector<kernel::Panel> panels = paint_panels(environment.panels, placed.u_shift, map);
    LoadedMap lit = load_map(device, {std::move(map), "the map with its panels", hash_with_panels(plain, environment)},
                             plain.request, warn);
    lit.on_device.note_panels(device, std::move(panels), whole, placed.intensity);
    return lit;
}

void LoadedMap::in_form_that_builds(Device& device, const WarningSink& warn, const std::function<void()>& use) {
    const KernelForm fastest = form;
    const auto take = [&](const KernelForm& next) {
        if (next.storage != form.storage) on_device.store_as(device, next.storage);
        form = next;
    };
    try {
        device.forms().use_first_that_builds(fastest, request, warn, [&](const KernelForm& next) {
            take(next);
            use();
        });
    } catch (const CompilerError&) {
        take(fastest);  // for the next scene, which may well build
        throw;
    }
}

}  // namespace ibl
