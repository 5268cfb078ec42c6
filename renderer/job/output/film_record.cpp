#include "job/output/film_record.hpp"

#include <cmath>
#include <sstream>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/numbers.hpp"
#include "image/temperature.hpp"

namespace ibl {
namespace {

constexpr const char* background_attribute = "ibl:background";
constexpr const char* color_space_attribute = "ibl:filmColorSpace";
constexpr const char* exposure_attribute = "ibl:exposure";
constexpr const char* tonemap_attribute = "ibl:tonemap";
constexpr const char* white_balance_attribute = "ibl:whiteBalance";

}  // namespace

void record_film(const Film& film, Image& image) {
    image.attributes[exposure_attribute] = film.exposure ? fmt::format("{}", *film.exposure) : "auto";
    image.attributes[tonemap_attribute] = tonemap_names[static_cast<std::size_t>(film.tonemap)];
    if (const auto& balance = film.white_balance)
        image.attributes[white_balance_attribute] = balance->kelvin ? fmt::format("{}", *balance->kelvin) : "auto";
    if (const auto& color = film.background)
        image.attributes[background_attribute] = fmt::format("{} {} {}", color->r, color->g, color->b);
    if (film.color_space != ColorSpace::rec709)
        image.attributes[color_space_attribute] = color_space_names[static_cast<std::size_t>(film.color_space)];
}

Film recorded_film(const Image& image) {
    Film film;
    for (const auto& [name, text] : image.attributes) {
        if (Color color; name == background_attribute && std::istringstream(text) >> color.r >> color.g >> color.b)
            film.background = color;
        const auto place = std::ranges::find(color_space_names, text) - color_space_names.begin();
        if (name == color_space_attribute && place < std::ssize(color_space_names))
            film.color_space = static_cast<ColorSpace>(place);
        const auto curve = std::ranges::find(tonemap_names, text) - tonemap_names.begin();
        if (name == tonemap_attribute && curve < std::ssize(tonemap_names)) film.tonemap = static_cast<Tonemap>(curve);
        if (name == white_balance_attribute) {
            const std::optional<double> kelvin = parse_whole_text<double>(text);
            film.white_balance =
                WhiteBalance{kelvin >= lowest_kelvin && kelvin <= highest_kelvin ? kelvin : std::nullopt};
        }
        if (name != exposure_attribute) continue;
        if (text == "auto") film.exposure.reset();
        if (const auto stops = parse_whole_text<double>(text); stops && std::abs(*stops) <= limits::stops)
            film.exposure = stops;
    }
    return film;
}

bool join_film_records(const Image& part, Image& whole) {
    bool agrees = true;
    for (const char* name : {exposure_attribute, tonemap_attribute, background_attribute, color_space_attribute,
                             white_balance_attribute}) {
        if (const auto own = part.attributes.find(name); own != part.attributes.end())
            agrees &= whole.attributes.emplace(name, own->second).first->second == own->second;
    }
    return agrees;
}

}  // namespace ibl
