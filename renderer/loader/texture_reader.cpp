#include "loader/texture_reader.hpp"

#include <cmath>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "model/array/array.hpp"
#include "model/texture_use.hpp"
#include "model/tile_names.hpp"
#include "scene/tiles.hpp"

namespace ibl::loader {
namespace {

constexpr auto channel_names = std::to_array<std::string_view>({"r", "g", "b", "a"});
constexpr auto texture_space_names = std::to_array<std::string_view>({"linear", "srgb", "auto"});

/// One number stands for both.
glm::dvec2 read_pair(Section& section, std::string_view key, double initial) {
    const std::optional<Value> value = section.find(key);
    if (!value) return glm::dvec2(initial);
    if (value->node().kind != Kind::list) return glm::dvec2(value->number(coordinate_range).value_or(initial));
    if (value->size() != 2) {
        value->fail_as_not("one number, or a list of two");
        return glm::dvec2(initial);
    }
    return {(*value)[0].number(coordinate_range).value_or(initial),
            (*value)[1].number(coordinate_range).value_or(initial)};
}

/// All keys but the file. Returns the factor.
Color read_texture_keys(Section& section, Parameter parameter, Texture& texture) {
    const ParameterKind kind = parameter->kind;
    Color factor(1);
    if (kind == ParameterKind::color) {
        section.color("factor", factor, radiance_range);
    } else {
        section.number("factor", factor.r, radiance_range);
    }
    if (kind == ParameterKind::normal) {
        section.boolean("directx", texture.green_down);
    } else if (kind != ParameterKind::color) {
        section.choice("channel", texture.channel, channel_names);
    }
    std::size_t space = texture_space_names.size() - 1;
    section.choice("color_space", space, texture_space_names);
    const bool is_given = texture_space_names[space] != "auto";
    if (is_given) texture.srgb = texture_space_names[space] == "srgb";
    texture = used_as(parameter, texture, is_given ? ProfileUse::ignored : ProfileUse::followed);
    texture.transform = read_texture_transform(section);
    return factor;
}

Texture with_usual_keys(const std::shared_ptr<const TextureImage>& image, Parameter parameter) {
    return {.image = image,
            .srgb = parameter->kind == ParameterKind::color && !image->holds_floats(),
            .turns_given_tangents = true};
}

}  // namespace

glm::mat3x2 read_texture_transform(Section& section) {
    const glm::dvec2 scale = read_pair(section, "scale", 1);
    double degrees = 0;
    section.number("rotation", degrees, coordinate_range);
    const double angle = glm::radians(std::fmod(degrees, 360));
    // Adding 0 turns -0 into 0, which would hash otherwise.
    return glm::mat3x2(glm::dmat3x2(scale.x * glm::dvec2(std::cos(angle), -std::sin(angle)),
                                    scale.y * glm::dvec2(std::sin(angle), std::cos(angle)),
                                    read_pair(section, "offset", 0)) +
                       0.0);
}

void TextureReader::read(const Value& value, Parameter parameter, Material& material) {
    if (value.node().kind != Kind::map) {
        std::optional<Texture> texture = named_by(value, parameter);
        if (texture) texture = used_as(parameter, *texture, ProfileUse::followed);
        material.set(parameter, 1).set_texture(parameter, texture);
        return;
    }
    Section section(value);
    const std::optional<Value> name = section.require("file", "it names the texture's image");
    Texture texture = (name ? named_by(*name, parameter) : std::nullopt).value_or(Texture());
    material.set(parameter, read_texture_keys(section, parameter, texture));
    section.reject_other_keys();
    if (texture.image) material.set_texture(parameter, texture);
}

std::optional<Texture> TextureReader::named_by(const Value& name, Parameter parameter) {
    if (name.array()) {
        const auto array = name.image_array();
        return array ? std::optional(with_usual_keys(texture_of_array(*array), parameter)) : std::nullopt;
    }
    if (const auto pattern = name.tile_pattern()) return texture_of_tiles(*pattern, parameter, name);
    const std::optional<std::filesystem::path> file = name.file();
    return file ? texture_of(*file, parameter, name) : std::nullopt;
}

std::optional<Texture> TextureReader::texture_of(const std::filesystem::path& file, Parameter parameter,
                                                 const Value& place) {
    const auto [entry, is_new] = by_file_.try_emplace(resolved(file));
    if (is_new) entry->second = load(file, place.document().warning_sink());
    const auto& [image, fault] = entry->second;
    if (!image) {
        place.fail(fault);
        return std::nullopt;
    }
    return with_usual_keys(image, parameter);
}

std::optional<Texture> TextureReader::texture_of_tiles(const std::filesystem::path& pattern, Parameter parameter,
                                                       const Value& place) {
    std::shared_ptr<const TextureImage>& image = by_pattern_[pattern];
    if (image) return with_usual_keys(image, parameter);
    remember_search(pattern, [pattern] { return files_of_tiles(find_tiles(pattern)); });
    std::vector<TextureImage::Tile> tiles;
    for (const auto& [file, square] : find_tiles(pattern)) {
        const std::optional<Texture> texture = texture_of(file, parameter, place);
        if (!texture) return std::nullopt;
        tiles.push_back({square, texture->image});
    }
    if (tiles.empty()) {
        place.fail(fmt::format("{}: no file is a tile of that name", escape_controls(to_utf8(pattern))));
        return std::nullopt;
    }
    image = tiled_image(std::move(tiles));
    return with_usual_keys(image, parameter);
}

void TextureReader::remember_search(const std::filesystem::path& subject, const FileLookup::Search& search) {
    if (searched_.insert(subject).second) lookups_.push_back(FileLookup::of(search));
}

TextureReader::Entry TextureReader::load(const std::filesystem::path& file, const WarningSink& warn) try {
    files_.push_back(file);
    return {budget_.image(file, warn), ""};
} catch (const InputError& error) {
    return {nullptr, error.what()};
}

}  // namespace ibl::loader
