#include "image/exr_channels.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/text.hpp"

namespace ibl {
namespace {

std::string before_last_dot(const std::string& name) {
    const std::size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : name.substr(0, dot);
}

std::string last_word(const std::string& name) { return lower_case(name.substr(name.rfind('.') + 1)); }

/// `r` for `R`, `r` and `diffuse.red` alike.
std::string role_of(const std::string& channel) {
    const std::string word = last_word(channel);
    return word == "red" || word == "green" || word == "blue" || word == "alpha" ? word.substr(0, 1) : word;
}

/// The channels of one layer, by role.
using Roles = std::map<std::string, std::string>;

std::vector<std::string> all_or_none(const Roles& roles, std::initializer_list<const char*> wanted) {
    std::vector<std::string> channels;
    for (const char* role : wanted) {
        if (!roles.contains(role)) return {};
        channels.push_back(roles.at(role));
    }
    return channels;
}

/// Has no channels if the layer holds neither colour nor grey.
ExrColor color_of(const Roles& roles) {
    ExrColor color{.channels = all_or_none(roles, {"r", "g", "b"}), .alpha = roles.contains("a") ? roles.at("a") : ""};
    if (color.channels.empty()) {
        color.channels = all_or_none(roles, {"y", "ry", "by"});
        color.is_luminance_chroma = !color.channels.empty();
    }
    // Beside an X, a Y is a coordinate.
    if (color.channels.empty() && !roles.contains("x")) color.channels = all_or_none(roles, {"y"});
    return color;
}

enum class Likelihood { other_pass, bare_in_named_part, picture };

Likelihood likelihood(const std::string& layer, const std::string& part) {
    constexpr std::array picture_names{"", "combined", "rgba", "rgb", "beauty", "color", "colour", "image", "main"};
    const std::string word = last_word(layer.empty() ? part : layer);
    if (std::ranges::find(picture_names, word) != picture_names.end()) return Likelihood::picture;
    return layer.empty() ? Likelihood::bare_in_named_part : Likelihood::other_pass;
}

std::size_t place_in_layer(const std::string& channel) {
    const std::string role = role_of(channel);
    return role.size() == 1 ? std::string_view("rgbaxyz").find(role) : std::string_view::npos;
}

}  // namespace

std::optional<ExrColor> find_color(const std::vector<ExrPart>& parts) {
    std::optional<ExrColor> best;
    std::pair best_rank(Likelihood::other_pass, std::size_t{0});
    for (std::size_t part = 0; part < parts.size(); ++part) {
        std::map<std::string, Roles> layers;
        for (const std::string& name : parts[part].channels) layers[before_last_dot(name)].emplace(role_of(name), name);
        for (const auto& [layer, roles] : layers) {
            ExrColor color = color_of(roles);
            const std::pair rank(likelihood(layer, parts[part].name), color.channels.size());
            if (color.channels.empty() || rank <= best_rank) continue;
            color.part = static_cast<int>(part);
            color.layer = layer;
            color.is_guess = rank.first == Likelihood::other_pass;
            best = std::move(color);
            best_rank = rank;
        }
    }
    if (!best && parts.size() == 1 && parts[0].channels.size() == 1) return ExrColor{.channels = parts[0].channels};
    if (!best && parts.size() == 1 && parts[0].channels == std::vector<std::string>{"G", "R"})
        return ExrColor{.channels = {"R", "G"}};
    return best;
}

std::vector<Layer> group_other_channels(const std::vector<std::string>& channels, const ExrColor& color) {
    std::map<std::string, std::vector<std::string>> groups;
    for (const std::string& name : channels) {
        if (name == color.alpha || std::ranges::count(color.channels, name) > 0) continue;
        const std::string layer = before_last_dot(name);
        groups[layer.empty() ? name : layer].push_back(name);
    }
    std::vector<Layer> layers;
    for (auto& [name, members] : groups) {
        std::ranges::stable_sort(members, {}, place_in_layer);
        layers.push_back({.name = name, .channels = std::move(members)});
    }
    return layers;
}

}  // namespace ibl
