#include "loader/texture_set.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/wording.hpp"
#include "model/texture_use.hpp"
#include "model/tile_names.hpp"

namespace ibl::loader {
namespace {

/// What a file is, if its name ends in one of `words`.
struct MapRole {
    Parameter parameter;
    std::string_view words;  ///< each between spaces; two words of a name may be joined in one
    int channel = 0;
    bool green_down = false;
};

constexpr std::string_view packed_words = " arm orm occlusionroughnessmetallic ";

/// Of two for one parameter, the earlier is taken.
constexpr auto map_roles = std::to_array<MapRole>({
    {"color", " basecolor basecolour albedo color colour col "},
    {"color", " diff diffuse diffusecolor "},
    {"roughness", " rough roughness "},
    {"roughness", packed_words, 1},
    {"metallic", " metal metallic metalness "},
    {"metallic", packed_words, 2},
    {"normal", " norgl normalgl normalopengl normalogl "},
    {"normal", " nordx normaldx normaldirectx ", 0, true},
    {"normal", " nor norm nrm normal normalmap "},
    {"bump", " bump "},
    {"bump", " height disp displacement "},
    {"displacement", " height disp displacement "},
    {"alpha", " alpha opacity "},
    {"emission", " emission emissive emissioncolor emissivecolor "},
});

/// These end in a word above, and are something else.
constexpr std::string_view other_maps =
    " specularcolor sheencolor scatteringcolor subsurfacecolor coatcolor coatroughness "
    "sheenroughness coatnormal bentnormal roughao ";

constexpr std::string_view image_extensions = " .png .jpg .jpeg .webp .tga .bmp .exr .hdr .pfm .tif .tiff ";

bool is_word_of(const std::string& word, std::string_view words) {
    return words.find(" " + word + " ") != std::string_view::npos;
}

/// The words of a name, less the sizes and formats at its end, such as `2k` and `png`.
std::vector<std::string> words_of_name(const std::filesystem::path& file) {
    std::vector<std::string> words(1);
    for (const char letter : lower_case(to_utf8(file.stem()))) {
        if (std::string_view("_-. ").find(letter) == std::string_view::npos) {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    const auto says_nothing = [](const std::string& word) {
        return word.empty() || (word[0] >= '0' && word[0] <= '9') || is_word_of("." + word, image_extensions);
    };
    while (!words.empty() && says_nothing(words.back())) words.pop_back();
    return words;
}

/// The word that says what a map is. Only the end counts, as a set's own name may well be `rough_metal`.
std::string telling_word(const std::filesystem::path& file) {
    const std::vector<std::string> words = words_of_name(file);
    if (words.size() < 2) return words.empty() ? "" : words.back();
    const std::string joined = words[words.size() - 2] + words.back();
    const bool is_known = is_word_of(joined, other_maps) || std::ranges::any_of(map_roles, [&](const MapRole& role) {
                              return is_word_of(joined, role.words);
                          });
    return is_known ? joined : words.back();
}

class TextureSet {
public:
    explicit TextureSet(const std::filesystem::path& folder) {
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
             entry.increment(error)) {
            const std::filesystem::path& file = entry->path();
            if (!to_utf8(file.filename()).starts_with('.') &&
                is_word_of(lower_case(to_utf8(file.extension())), image_extensions))
                images_.emplace(file, telling_word(file));
        }
    }

    std::vector<std::filesystem::path> files_for(const MapRole& role) const {
        std::vector<std::filesystem::path> files;
        for (const auto& [file, word] : images_) {
            if (is_word_of(word, role.words)) files.push_back(file);
        }
        return files;
    }

    /// Null if there is no map for it.
    const MapRole* role_for(Parameter parameter) const {
        // A normal map already holds the slopes of the heights.
        if (parameter == Parameter("bump") && role_for("normal") != nullptr) return nullptr;
        for (const MapRole& role : map_roles) {
            if (role.parameter == parameter && !files_for(role).empty()) return &role;
        }
        return nullptr;
    }

    /// The images that have a role, some of them twice.
    std::vector<std::filesystem::path> maps() const {
        std::vector<std::filesystem::path> files;
        for (const MapRole& role : map_roles) std::ranges::copy(files_for(role), std::back_inserter(files));
        return files;
    }

private:
    std::map<std::filesystem::path, std::string> images_;  ///< with their telling words
};

/// The name with `<UDIM>` that all of several files fit, as Substance exports them.
std::optional<std::filesystem::path> common_udim_pattern(const std::vector<std::filesystem::path>& files) {
    constexpr std::size_t digits = 4;
    const std::string name = to_utf8(files.front().filename());
    for (std::size_t at = 0; files.size() > 1 && at + digits <= name.size(); ++at) {
        const std::filesystem::path pattern =
            files.front().parent_path() / path_from_utf8(std::string(name).replace(at, digits, "<UDIM>"));
        if (std::ranges::all_of(files, [&](const auto& file) { return square_of_tile(pattern, file).has_value(); }))
            return pattern;
    }
    return std::nullopt;
}

void apply_set(const Value& name, const glm::mat3x2& transform, std::span<const Parameter> open,
               TextureReader& textures, Material& material) {
    const std::optional<std::filesystem::path> folder = name.folder();
    if (!folder) return;
    textures.remember_search(*folder, [path = *folder] { return TextureSet(path).maps(); });
    const TextureSet set(*folder);
    if (set.maps().empty()) {
        return name.fail(
            fmt::format("{}: no image there has a name that ends in a word such as color, diff, roughness or normal",
                        to_utf8(*folder)));
    }
    for (const Parameter parameter : open) {
        const MapRole* role = set.role_for(parameter);
        if (role == nullptr) continue;
        const std::vector<std::filesystem::path> files = set.files_for(*role);
        const std::optional<std::filesystem::path> pattern = common_udim_pattern(files);
        if (files.size() > 1 && !pattern) {
            name.fail(fmt::format("both {} and {} could be its {}; give that key the one that you mean",
                                  in_quotes(to_utf8(files[0].filename())), in_quotes(to_utf8(files[1].filename())),
                                  parameter->key));
        } else if (std::optional<Texture> texture = pattern ? textures.texture_of_tiles(*pattern, parameter, name)
                                                            : textures.texture_of(files[0], parameter, name)) {
            texture->channel = role->channel;
            texture->green_down = role->green_down;
            texture->transform = transform;
            material.set(parameter, 1).set_texture(parameter, used_as(parameter, *texture, ProfileUse::followed));
        }
    }
}

}  // namespace

void read_texture_set(const Value& value, std::span<const Parameter> open, TextureReader& textures,
                      Material& material) {
    if (value.node().kind != Kind::map) return apply_set(value, glm::mat3x2(1), open, textures, material);
    Section section(value);
    const std::optional<Value> name = section.require("folder", "it holds the set's images");
    const glm::mat3x2 transform = read_texture_transform(section);
    section.reject_other_keys();
    if (name) apply_set(*name, transform, open, textures, material);
}

}  // namespace ibl::loader
