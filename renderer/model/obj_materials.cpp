#include "model/obj_materials.hpp"

#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <tiny_obj_loader.h>
#include <glm/common.hpp>

#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "model/polygon.hpp"
#include "model/texture_file.hpp"
#include "model/words.hpp"

namespace ibl {
namespace {

/// As named, or else by its last part in `folder`: exporters often write the paths of their own machine.
std::optional<std::filesystem::path> find_obj_companion(const std::filesystem::path& folder, std::string name) {
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path named = path_from_utf8(name);
    // On Windows, a path that begins with two slashes would be fetched from a server.
    for (const auto& path : {name.starts_with("//") ? folder : folder / named, folder / named.filename()}) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(path, ignored)) return path;
    }
    return std::nullopt;
}

/// tinyobjloader takes three words after a colour, -o, -s and -t, though the format lets the last two be left out.
std::string with_whole_triples(std::string_view line) {
    std::string_view rest = line;
    const std::string_view keyword = take_word(rest);
    if (keyword == "Kd" || keyword == "Ks" || keyword == "Ke" || keyword == "Tf") {
        const std::string_view grey = take_word(rest);
        return take_word(rest).empty() ? fmt::format("{0} {1} {1} {1}", keyword, grey) : std::string(line);
    }
    std::string whole;
    for (std::string_view word; !(word = take_word(rest)).empty();) {
        if (word != "-o" && word != "-s" && word != "-t") continue;
        int count = 0;
        for (std::string_view ahead = rest; count < 3 && number_in_word<double>(take_word(ahead)); ++count)
            rest = ahead;
        whole.append(line.data(), rest.data());
        for (; count < 3; ++count) whole += word == "-s" ? " 1" : " 0";
        line = rest;
    }
    return whole.append(line);
}

/// The lines from one `newmtl` to the next. The library's struct takes 2 kB, so only one is held at a time.
tinyobj::material_t parse_mtl(std::string_view block) {
    std::stringstream stream;
    while (!block.empty()) {
        const std::string_view line = without_gaps(take_line(block));
        stream << with_whole_triples(line) << '\n';
        // The library cannot say what was left out, so these start below zero.
        if (line.starts_with("newmtl")) stream << "Kd -1 -1 -1\nPr -1\nillum -1\n";
    }
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> materials;
    std::string remarks;
    tinyobj::LoadMtl(&indices, &materials, &stream, &remarks, &remarks);
    return materials.at(0);
}

/// From 0 to `most`, even if it is not a number.
float mtl_amount(float value, float most = 1) { return value > 0 ? std::min(value, most) : 0; }

Color mtl_color(const float* rgb, float most = 1) {
    return {mtl_amount(rgb[0], most), mtl_amount(rgb[1], most), mtl_amount(rgb[2], most)};
}

/// Exporters write black, or nothing, beside a map that is meant to be seen as it is.
Color white_if_black(const Color& color) { return color == Color(0) ? Color(1) : color; }

bool is_mtl_glass(const tinyobj::material_t& mtl) {
    if (mtl.illum == 6 || mtl.illum == 7) return true;
    // Maya writes 4 for opaque materials too.
    return (mtl.illum == 4 || mtl.illum == 9) && mtl.dissolve < 1 && mtl.alpha_texname.empty();
}

MaterialType mtl_type(const tinyobj::material_t& mtl) {
    if (is_mtl_glass(mtl)) return MaterialType::glass;
    const bool has_highlight = mtl.illum != 0 && mtl.illum != 1 && mtl_color(mtl.specular) != Color(0);
    return mtl.roughness >= 0 || has_highlight || mtl.metallic > 0 ? MaterialType::pbr : MaterialType::diffuse;
}

/// Without its textures.
Material mtl_material(const tinyobj::material_t& mtl, bool vertex_colors) {
    Material material(mtl_type(mtl));
    material.set("vertex_colors", vertex_colors ? 1 : 0).set("color", plain_material(vertex_colors).color("color"));
    if (mtl.diffuse[0] >= 0) material.set("color", mtl_color(mtl.diffuse));
    if (!mtl.diffuse_texname.empty()) material.set("color", white_if_black(mtl_color(mtl.diffuse)));
    const Color emission = mtl_color(mtl.emission, static_cast<float>(limits::largest_radiance));
    material.set("emission", mtl.emissive_texname.empty() ? emission : white_if_black(emission));
    if (mtl.ior > 1) material.set("ior", std::min(mtl.ior, 4.0F));
    material.set("normal", mtl_amount(mtl.normal_texopt.bump_multiplier, 100));

    if (material.type() == MaterialType::glass) {
        material.set("color", white_if_black(mtl_color(mtl.transmittance))).set("roughness", mtl_amount(mtl.roughness));
        return material;
    }
    if (material.type() == MaterialType::pbr) {
        // Blender's rule, so that its exports keep their roughness.
        const float from_shininess = 1 - std::sqrt(mtl_amount(mtl.shininess / 1000));
        material.set("metallic", mtl_amount(mtl.metallic));
        material.set("roughness", mtl.roughness >= 0 ? mtl_amount(mtl.roughness) : from_shininess);
    }
    return material.set("alpha", mtl_amount(mtl.dissolve));
}

/// The .mtl files of one model.
class MtlLibraries {
public:
    MtlLibraries(Model& model, const WarningSink& warn) : model_(model), warn_(warn) {}

    /// `names` is one name with spaces in it, or several. Says whether all were found.
    bool read(const std::filesystem::path& folder, std::string_view names) {
        if (read_one(folder, names)) return true;
        bool found = true;
        for (std::string_view name; !(name = take_word(names)).empty();) found &= read_one(folder, name);
        return found;
    }

    std::optional<Material> material(const std::string& name, bool vertex_colors) {
        const auto found = blocks_.find(name);
        if (found == blocks_.end()) return std::nullopt;
        const Definition definition{parse_mtl(found->second.lines), model_.files[found->second.file]};
        Material material = mtl_material(definition.mtl, vertex_colors);
        add_textures(definition, material);
        return material;
    }

private:
    struct Block {
        std::string lines;
        std::size_t file = 0;  ///< among the model's
    };
    struct Definition {
        tinyobj::material_t mtl;
        std::filesystem::path file;
    };

    bool read_one(const std::filesystem::path& folder, std::string_view name) {
        const auto file = find_obj_companion(folder, std::string(name));
        if (!file) return false;
        if (std::ranges::find(model_.files, *file) != model_.files.end()) return true;
        model_.files.push_back(*file);
        const std::string text = read_file(*file);
        Block* block = nullptr;  // none while a name that is taken is defined again
        for (std::string_view rest = without_byte_order_mark(text); !rest.empty();) {
            const std::string_view line = take_line(rest);
            if (std::string_view title = line; take_word(title) == "newmtl" && !without_gaps(title).empty()) {
                const auto [entry, is_new] =
                    blocks_.emplace(without_gaps(title), Block{.file = model_.files.size() - 1});
                block = is_new ? &entry->second : nullptr;
            }
            if (block != nullptr) block->lines.append(line).append("\n");
        }
        return true;
    }

    void add_textures(const Definition& definition, Material& material) {
        const tinyobj::material_t& mtl = definition.mtl;
        const auto attach = [&](Parameter parameter, const std::string& name,
                                const tinyobj::texture_option_t& options) {
            material.set_texture(parameter, as_texture_of(parameter, texture(definition, name, options)));
        };
        attach("color", mtl.diffuse_texname, mtl.diffuse_texopt);
        attach("emission", mtl.emissive_texname, mtl.emissive_texopt);
        attach("normal", mtl.normal_texname, mtl.normal_texopt);

        const bool has_alpha_map = !mtl.alpha_texname.empty() && mtl.alpha_texname == mtl.diffuse_texname;
        if (!has_alpha_map && !mtl.alpha_texname.empty()) {
            warn_(place(definition) + ": map_d is left out, since it is not the image of map_Kd");
        }
        if (has_alpha_map || material.number("alpha") < 1) cut_out_by_color(material, AlphaMode::blend);
    }

    std::optional<Texture> texture(const Definition& definition, const std::string& name,
                                   const tinyobj::texture_option_t& options) {
        if (name.empty()) return std::nullopt;
        const auto file = find_obj_companion(definition.file.parent_path(), name);
        if (!file) throw InputError(fmt::format("{}: its texture \"{}\" is missing", place(definition), name));
        const auto [known, is_new] = images_.try_emplace(resolved(*file));
        if (is_new) {
            known->second = model_.images.emplace_back(decode_texture(read_file(*file), to_utf8(*file)));
            model_.files.push_back(*file);
        }
        const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
        const glm::vec2 scale(options.scale[0], options.scale[1]);
        // The options count v from the bottom, and the mesh from the top.
        const glm::vec2 offset(options.origin_offset[0], 1 - scale.y - options.origin_offset[1]);
        if (!std::isfinite(scale.x + offset.x + offset.y)) {
            throw InputError(place(definition) + ": a texture's -o or -s is not finite");
        }
        return Texture{.image = known->second,
                       .wrap_u = wrap,
                       .wrap_v = wrap,
                       .transform = glm::mat3x2(glm::vec2(scale.x, 0), glm::vec2(0, scale.y), offset)};
    }

    static std::string place(const Definition& definition) {
        return fmt::format("{}: material \"{}\"", to_utf8(definition.file), definition.mtl.name);
    }

    Model& model_;
    const WarningSink& warn_;
    std::map<std::string, Block> blocks_;
    std::map<std::filesystem::path, std::shared_ptr<const TextureImage>> images_;
};

}  // namespace

void add_obj_materials(Model& model, const ObjSurvey& survey, const std::filesystem::path& file,
                       const WarningSink& warn) {
    MtlLibraries libraries(model, warn);
    std::set<std::string> missing;
    for (const std::string& names : survey.libraries) {
        if (!libraries.read(file.parent_path(), names) && missing.insert(names).second) {
            warn(fmt::format("{}: \"{}\" is missing, so its materials are the default one", to_utf8(file), names));
        }
    }
    for (const std::string& name : survey.materials) {
        const std::optional<Material> material = libraries.material(name, survey.has_colors);
        if (!material && !name.empty() && missing.empty()) {
            warn(fmt::format("{}: no .mtl defines material \"{}\", so it is the default one", to_utf8(file), name));
        }
        model.materials.push_back({name, material.value_or(plain_material(survey.has_colors))});
    }
}

}  // namespace ibl
