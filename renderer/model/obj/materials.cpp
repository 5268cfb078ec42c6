#include "model/obj/materials.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"
#include "model/companion_file.hpp"
#include "model/obj/mtl_textures.hpp"
#include "model/polygon.hpp"
#include "model/words.hpp"

namespace ibl {
namespace {

/// The .mtl files of one model.
class MtlLibraries {
public:
    explicit MtlLibraries(CompanionFiles& files) : files_(files) {}

    /// `names` is one name with spaces in it, or several. Unless all are found, it gives the answer for one that is
    /// not.
    std::optional<Companion> read(const std::filesystem::path& folder, std::string_view names) {
        const Companion whole = read_one(folder, names);
        if (whole || read_one(folder, without_gaps(names.substr(0, names.find(" #"))))) return std::nullopt;
        std::optional<Companion> missing;
        for (std::string_view name; !(name = take_word(names)).empty();) {
            const Companion one = read_one(folder, name);
            if (!one && (!missing || one.is_refused)) missing = one;
        }
        return missing && whole.is_refused ? whole : missing;
    }

    /// Null if no file defines it.
    const MtlDefinition* definition(const std::string& name) const {
        auto found = definitions_.find(name);
        if (const auto other = spellings_.find(lower_case(name));
            found == definitions_.end() && other != spellings_.end())
            found = definitions_.find(other->second);
        return name.empty() || found == definitions_.end() ? nullptr : &found->second;
    }

private:
    Companion read_one(const std::filesystem::path& folder, std::string_view name) {
        const Companion& found = files_.find(folder, std::string(name), CompanionKind::data);
        if (!found || !read_.insert(found.file).second) return found;
        for (MtlDefinition& definition : read_mtl(files_.read(found.file), found.file)) {
            const std::string title = definition.name();
            spellings_.try_emplace(lower_case(title), title);
            definitions_.try_emplace(title, std::move(definition));
        }
        return found;
    }

    CompanionFiles& files_;
    std::set<std::filesystem::path> read_;
    std::map<std::string, MtlDefinition> definitions_;  ///< the first of each name
    std::map<std::string, std::string> spellings_;      ///< of those names, by their lower case
};

}  // namespace

void add_obj_materials(Model& model, const ObjSurvey& survey, const std::filesystem::path& file,
                       const WarningSink& warn, const ModelOptions& options) {
    CompanionFiles files(file, options);
    MtlLibraries libraries(files);
    std::set<std::string> missing;
    for (const std::string& names : survey.libraries) {
        const std::optional<Companion> lack = libraries.read(file.parent_path(), names);
        if (!lack || !missing.insert(names).second) continue;
        const std::string fault = fmt::format("{}: \"{}\" {}", to_utf8(file), names, lack->why_missing());
        if (lack->is_refused) throw InputError(fault);
        warn(fault + ", so its materials are the default one");
    }

    // The first reading only finds the images, so that they are counted before any is decoded.
    ModelImages images(model, files, warn);
    const WarningSink silence = Observer().warn;
    MtlTextures stand_ins(files, images, silence);
    for (const std::string& name : survey.materials) {
        if (const MtlDefinition* mtl = libraries.definition(name)) stand_ins.material(*mtl, survey.has_colors);
    }
    images.start_decoding();

    MtlTextures textures(files, images, warn);
    for (const std::string& name : survey.materials) {
        const MtlDefinition* mtl = libraries.definition(name);
        if (mtl == nullptr && !name.empty() && missing.empty()) {
            warn(fmt::format("{}: no .mtl defines material \"{}\", so it is the default one", to_utf8(file), name));
        }
        if (mtl != nullptr && mtl->has("kd") && !mtl->color("kd"))
            warn(mtl->place("kd") + ": its Kd is not RGB, and is left out");
        model.materials.push_back(
            {name, mtl != nullptr ? textures.material(*mtl, survey.has_colors) : plain_material(survey.has_colors)});
    }
    files.record_in(model);
}

}  // namespace ibl
