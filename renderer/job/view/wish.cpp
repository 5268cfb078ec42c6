#include "job/view/wish.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "core/wording.hpp"
#include "ibl/error.hpp"

namespace ibl::view {
namespace {

constexpr std::size_t most_edits = 2000;

using Words = std::initializer_list<std::string_view>;
constexpr auto film_paths = std::to_array<std::string_view>({"film.exposure", "film.tonemap", "film.white_balance"});

bool is_one_of(std::string_view word, Words words) { return std::ranges::count(words, word) > 0; }

bool is_numbers(const Json& value) {
    return value.is_number() || (value.is_array() && value.size() <= 3 && std::ranges::all_of(value, &Json::is_number));
}

bool is_word(const Json& value) {
    const auto is_plain = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
    };
    return value.is_string() && std::ranges::all_of(value.get_ref<const std::string&>(), is_plain);
}

bool fits_panel(std::string_view key, const Json& value) {
    if (key == "name") return is_word(value);
    return is_one_of(key, {"direction", "size", "intensity", "temperature", "softness", "roll"}) && is_numbers(value);
}

bool fits_material(std::string_view key, const Json& value) {
    if (key == "type" || key == "preset") return is_word(value);
    return std::ranges::count(parameter_table, key, &ParameterRow::key) > 0 &&
           (is_numbers(value) || value.is_boolean());
}

bool all_fit(const Json& section, bool (*fits)(std::string_view key, const Json& value)) {
    if (!section.is_object()) return false;
    for (auto member = section.begin(); member != section.end(); ++member) {
        if (!fits(member.key(), *member)) return false;
    }
    return true;
}

bool is_allowed(std::string_view path, const Json& value) {
    const std::string_view key = path.substr(path.rfind('.') + 1);
    if (path.starts_with("objects."))
        return key == "material" ? all_fit(value, fits_material) : fits_material(key, value);
    if (path.starts_with("environment.panels."))
        return key == "+" ? all_fit(value, fits_panel) : fits_panel(key, value);
    if (std::ranges::count(film_paths, path) > 0) return value.is_number() || is_word(value);
    if (path == "ground") return is_word(value);
    return is_one_of(path, {"camera.position", "camera.target", "camera.up", "camera.fov", "camera.view_height",
                            "camera.aperture", "camera.focus_distance", "environment.rotation", "environment.intensity",
                            "render.samples"}) &&
           is_numbers(value);
}

Override read_edit(const std::string& path, const Json& value, const MapChoices& maps) {
    if (path == "environment.map" && value.is_number_unsigned()) return maps.choosing(value.get<std::size_t>());
    if (path.find('\0') != std::string::npos || !is_allowed(path, value))
        throw InputError(fmt::format("the viewer cannot set {} to that", in_quotes(path)));
    return {path, text_of(value), "your edit"};
}

}  // namespace

Wish read_wish(const Json& request, const MapChoices& maps) {
    Wish wish;
    wish.number = request.at("number");
    wish.layer = request.value("layer", wish.layer);
    wish.denoises = request.value("denoise", wish.denoises);
    wish.is_moving = request.value("moving", false);
    wish.room = glm::clamp(glm::dvec2(request.value("width", 960.0), request.value("height", 540.0)), 16.0, 8192.0);
    const Json& edits = request.at("edits");
    if (!edits.is_array() || edits.size() > most_edits)
        throw InputError(fmt::format("expected a list of up to {} edits", most_edits));
    Json echoed = Json::array();
    for (const Json& edit : edits) {
        wish.edits.push_back(read_edit(edit.at("path"), edit.at("value"), maps));
        echoed.push_back({{"path", edit.at("path")}, {"value", edit.at("value")}});
    }
    if (request.contains("gains")) request.at("gains").get_to(wish.gains);
    for (const double gain : wish.gains | std::views::values) {
        if (gain < 0 || gain > 1e6) throw InputError("expected gains from 0 to 1000000");
    }
    wish.echo = {{"edits", echoed}, {"gains", wish.gains}};
    return wish;
}

bool trace_alike(const Wish& one, const Wish& other) {
    const auto traced = [](const Wish& wish) {
        std::vector<std::pair<std::string_view, std::string_view>> edits;
        for (const Override& edit : wish.edits) {
            if (std::ranges::count(film_paths, edit.path) == 0) edits.emplace_back(edit.path, edit.value);
        }
        return edits;
    };
    return traced(one) == traced(other);
}

}  // namespace ibl::view
