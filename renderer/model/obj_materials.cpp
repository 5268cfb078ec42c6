#include "model/obj_materials.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "core/text.hpp"
#include "model/companion_file.hpp"
#include "model/mtl_material.hpp"
#include "model/mtl_textures.hpp"
#include "model/polygon.hpp"
#include "model/words.hpp"

namespace ibl {
namespace {

/// The .mtl files of one model.
class MtlLibraries {
public:
    MtlLibraries(Model& model, const WarningSink& warn) : model_(model), warn_(warn), textures_(model, warn) {}

    /// `names` is one name with spaces in it, or several. Says whether all were found.
    bool read(const std::filesystem::path& folder, std::string_view names) {
        if (read_one(folder, names) || read_one(folder, without_gaps(names.substr(0, names.find(" #"))))) return true;
        bool found = true;
        for (std::string_view name; !(name = take_word(names)).empty();) found &= read_one(folder, name);
        return found;
    }

    std::optional<Material> material(const std::string& name, bool vertex_colors) {
        auto found = definitions_.find(name);
        if (const auto other = spellings_.find(lower_case(name));
            found == definitions_.end() && other != spellings_.end())
            found = definitions_.find(other->second);
        if (name.empty() || found == definitions_.end()) return std::nullopt;
        const MtlDefinition& mtl = found->second;
        if (mtl.has("kd") && !mtl.color("kd")) warn_(mtl.place("kd") + ": its Kd is not RGB, and is left out");
        Material material = mtl_material(mtl, vertex_colors);
        textures_.add_to(material, mtl);
        return material;
    }

private:
    bool read_one(const std::filesystem::path& folder, std::string_view name) {
        const auto file = find_companion(folder, name);
        if (!file) return false;
        if (std::ranges::find(model_.files, *file) != model_.files.end()) return true;
        model_.files.push_back(*file);
        for (MtlDefinition& definition : read_mtl(*file)) {
            const std::string title = definition.name();
            spellings_.try_emplace(lower_case(title), title);
            definitions_.try_emplace(title, std::move(definition));
        }
        return true;
    }

    Model& model_;
    const WarningSink& warn_;
    MtlTextures textures_;
    std::map<std::string, MtlDefinition> definitions_;  ///< the first of each name
    std::map<std::string, std::string> spellings_;      ///< of those names, by their lower case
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
