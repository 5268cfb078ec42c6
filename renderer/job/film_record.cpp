#include "job/film_record.hpp"

#include <sstream>

#include <fmt/format.h>

namespace ibl {
namespace {

constexpr const char* background_attribute = "ibl:background";
constexpr const char* color_space_attribute = "ibl:filmColorSpace";

}  // namespace

void record_film(const Film& film, Image& image) {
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
    }
    return film;
}

}  // namespace ibl
