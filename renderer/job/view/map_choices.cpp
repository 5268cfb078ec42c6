#include "job/view/map_choices.hpp"

#include <set>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "job/map_loading.hpp"
#include "loader/file_kinds.hpp"
#include "post/display.hpp"
#include "post/exposure.hpp"
#include "prepare/map.hpp"

namespace ibl::view {
namespace {

std::string name_of(const Environment& map) {
    return map.file.empty() ? std::string(preset_names.at(static_cast<std::size_t>(map.preset)))
                            : to_utf8(map.file.filename());
}

std::set<std::filesystem::path> maps_in(const std::filesystem::path& named) {
    std::error_code error;
    if (!std::filesystem::is_directory(named, error)) {
        readable_size(named);
        return {named};
    }
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(named, error)) {
        if (entry.is_regular_file(error) && kind_of_file(entry.path()) == FileKind::map) files.insert(entry.path());
    }
    if (files.empty()) throw InputError(fmt::format("--maps {}: there is no map in this folder", to_utf8(named)));
    return files;
}

}  // namespace

MapChoices::MapChoices(const Environment& own, std::span<const std::filesystem::path> named) {
    if (!own.file.empty()) maps_.push_back({.file = own.file, .shape = own.shape});
    for (std::size_t preset = 1; preset <= preset_names.size(); ++preset)
        maps_.push_back({.preset = static_cast<Preset>(preset % preset_names.size())});
    for (const auto& one : named) {
        for (const auto& file : maps_in(one)) {
            if (const Environment map{.file = file}; number_of(map) < 0) maps_.push_back(map);
        }
    }
}

std::vector<std::string> MapChoices::names() const {
    std::vector<std::string> names(maps_.size());
    std::ranges::transform(maps_, names.begin(), name_of);
    return names;
}

int MapChoices::number_of(const Environment& environment) const {
    const auto found = std::ranges::find_if(maps_, [&](const Environment& map) {
        if (map.file.empty() || environment.file.empty())
            return map.file == environment.file && map.preset == environment.preset && map.color == environment.color;
        return resolved(map.file) == resolved(environment.file);
    });
    return found != maps_.end() ? static_cast<int>(found - maps_.begin()) : -1;
}

const Environment& MapChoices::at(std::size_t number) const {
    if (number >= maps_.size()) throw InputError(fmt::format("there is no map {}", number));
    return maps_[number];
}

Override MapChoices::choosing(std::size_t number) const {
    const Environment& map = at(number);
    if (map.file.empty()) return {"environment.preset", name_of(map)};
    return {.path = "environment.file", .value = to_utf8(map.file), .value_is_text = true};
}

std::string MapChoices::thumbnail(std::size_t number) const {
    constexpr int width = 160;
    const WarningSink silence = Observer().warn;
    Image whole = read_map(at(number), silence).texels;
    clear_invalid_texels(whole, survey_map(whole).bad, "", silence);
    if (whole.width < width || whole.height < width / 2) whole = enlarge_map(whole, width, 0, 1);
    const Image map = reduce_map(whole, width, width / 2);
    // A preset is shown as bright as it lights.
    const auto gain = static_cast<float>(at(number).file.empty() ? 0.6 : std::exp2(automatic_stops(map)));
    DisplayImage shown{.width = map.width, .height = map.height};
    for (std::size_t pixel = 0; pixel < map.pixel_count(); ++pixel) {
        const Color color = tone_mapped(gain * map.color(pixel), Tonemap::neutral);
        for (int c = 0; c < 3; ++c)
            shown.rgba.push_back(static_cast<std::uint8_t>(std::lround(255 * linear_to_srgb(color[c]))));
        shown.rgba.push_back(255);
    }
    return encode_image(shown, ImageFormat::png);
}

}  // namespace ibl::view
