#include "job/bake/leftovers.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "ibl/error.hpp"
#include "image/cubemap.hpp"

namespace ibl {
namespace {

/// False too where there is no sign of a bake of ours.
bool holds_other_light(const std::filesystem::path& folder, const Harmonics& radiance) try {
    const nlohmann::json earlier = nlohmann::json::parse(read_file(folder / "sh.json")).at("radiance");
    constexpr double between_devices = 1e-4;
    for (std::size_t term = 0; term < radiance.size(); ++term) {
        for (int channel = 0; channel < 3; ++channel) {
            const double gap = std::abs(earlier.at(term).at(channel).get<double>() - radiance[term][channel]);
            if (gap > between_devices * radiance[0][channel]) return true;
        }
    }
    return false;
} catch (const InputError&) {
    return false;
} catch (const nlohmann::json::exception&) {
    return false;
}

}  // namespace

std::vector<std::filesystem::path> leftovers_of_bakes(const std::filesystem::path& folder,
                                                      const std::set<std::string>& names, const Harmonics& radiance) {
    constexpr int most_levels = 32;
    const bool is_other_light = holds_other_light(folder, radiance);
    std::vector<std::string> candidates;
    if (is_other_light) candidates = {"specular.ktx2", "irradiance.ktx2", "filament.ktx", "babylon.env", "cubeuv.exr"};
    if (is_other_light || !names.contains("specular.ktx2")) {
        for (const std::string_view face : cube_face_names) {
            candidates.push_back(fmt::format("irradiance_{}.exr", face));
            for (int level = 0; level < most_levels; ++level)
                candidates.push_back(fmt::format("specular_m{}_{}.exr", level, face));
        }
    }
    std::vector<std::filesystem::path> leftovers;
    for (const std::string& name : candidates) {
        std::error_code unknown;
        if (!names.contains(name) && std::filesystem::is_regular_file(folder / name, unknown))
            leftovers.push_back(folder / name);
    }
    return leftovers;
}

}  // namespace ibl
