#include "loader/looks.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

/// The preset's lights are placed for a camera there.
constexpr double packshot_azimuth = 30;

bool is_look(const Override& change) { return lower_case(change.path) == "look"; }

std::vector<Override> packshot_before(const std::vector<Override>& others) {
    const auto last_of = [&](std::string_view ending) {
        const auto found = std::find_if(others.rbegin(), others.rend(),
                                        [&](const Override& one) { return lower_case(one.path).ends_with(ending); });
        return found != others.rend() ? &*found : nullptr;
    };
    std::vector<Override> look{{"environment.preset", "packshot"}, {"ground", "shadow"}, {"film.tonemap", "auto"}};
    look.push_back({"film.background_angle", "42"});
    if (last_of("environment.visible") == nullptr) look.push_back({"film.background", "white"});
    if (last_of(".camera") == nullptr) {
        look.push_back({"camera.orbit", fmt::format("[{}, 20]", packshot_azimuth)});
        look.push_back({"camera.margin", "0.2"});
        if (last_of("camera.type") == nullptr) look.push_back({"camera.fov", "24"});
    }
    // The lights follow the camera round, unless they are replaced.
    const Override* view = last_of("camera.orbit");
    const nlohmann::json orbit = nlohmann::json::parse(view != nullptr ? view->value : "", nullptr, false);
    const bool keeps_lights = last_of("environment.file") == nullptr && last_of("environment.preset") == nullptr;
    if (keeps_lights && orbit.is_array() && !orbit.empty() && orbit.front().is_number())
        look.push_back({"environment.rotation", fmt::format("{}", orbit.front().get<double>() - packshot_azimuth)});
    for (Override& change : look) change.origin = "--look packshot";
    return look;
}

}  // namespace

bool has_look(const std::vector<Override>& overrides) { return std::ranges::any_of(overrides, is_look); }

std::vector<Override> with_look_spelt_out(std::vector<Override> overrides) {
    for (const Override& change : overrides) {
        const std::string name = lower_case(change.value);
        if (is_look(change) && name != "packshot" && name != R"("packshot")")
            throw InputError(fmt::format("--look {}: expected packshot", printable(change.value)));
    }
    if (std::erase_if(overrides, is_look) == 0) return overrides;
    std::vector<Override> all = packshot_before(overrides);
    all.insert(all.end(), overrides.begin(), overrides.end());
    return all;
}

}  // namespace ibl
