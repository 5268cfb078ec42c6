#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "ibl/error.hpp"
#include "loader/scene_loader.hpp"
#include "scene/fingerprint.hpp"

namespace ibl::test {

/// Each of `settings` is `PATH=VALUE`, as after `--set`.
inline Scene scene_from(const std::string& text, const std::vector<std::string>& settings = {}) {
    std::vector<Override> overrides;
    for (const std::string& setting : settings) {
        const std::size_t sign = setting.find('=');
        overrides.push_back({setting.substr(0, sign), setting.substr(sign + 1), "--set " + setting});
    }
    return parse_scene(text, "s.json", overrides, [](const std::string&) {});
}

/// The message with which a scene is refused.
inline std::string faults_of(const std::string& text, const std::vector<std::string>& settings = {}) {
    try {
        scene_from(text, settings);
    } catch (const InputError& error) {
        return error.what();
    }
    return "no fault";
}

/// Text that is the same for equal scenes: the fingerprint, and the settings and names that it leaves out.
inline std::string summary(const Scene& scene) {
    std::string text = fmt::format("{} {} {} {} {}", fingerprint(scene), scene.render.samples, scene.render.seed,
                                   scene.film.exposure ? std::to_string(*scene.film.exposure) : "auto",
                                   static_cast<int>(scene.film.tonemap));
    for (const ObjectName& object : scene.names) text += fmt::format(" {}={}", object.id, object.name);
    return text;
}

/// A whole scene of `members` and an environment.
inline std::string lit(const std::string& members) { return R"({"environment": {"color": 1}, )" + members + "}"; }

inline bool mentions(std::string_view message, std::string_view words) {
    return message.find(words) != std::string_view::npos;
}

}  // namespace ibl::test
