#include "job/batch/inputs.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/file_search.hpp"
#include "loader/file_kinds.hpp"
#include "loader/scene_likeness.hpp"
#include "model/formats.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

/// Chooses among the files of a folder, by their paths below it.
using FileChoice = std::function<std::vector<std::string>(const fs::path& folder, const std::vector<std::string>& all)>;

BatchInput found_as(const fs::path& file, fs::path below) {
    const std::u8string name = below.replace_extension().generic_u8string();
    return {file, {name.begin(), name.end()}};
}

std::vector<std::string> of_kind(std::vector<std::string> files, FileKind kind) {
    std::erase_if(files, [&](const std::string& file) { return kind_of_file(path_from_utf8(file)) != kind; });
    return files;
}

/// A download often has one model in several formats. Those that Assimp reads, and a zip, give way to a better one.
std::vector<std::string> without_lesser_formats(std::vector<std::string> files) {
    const auto stem_of = [](const std::string& file) { return path_from_utf8(file).replace_extension(); };
    std::map<fs::path, ModelFormat> best;
    for (const std::string& file : files) {
        if (const std::optional<ModelFormat> own = model_format_of(path_from_utf8(file))) {
            ModelFormat& known = best.try_emplace(stem_of(file), *own).first->second;
            known = std::min(known, *own);
        }
    }
    std::erase_if(files, [&](const std::string& file) {
        const std::optional<ModelFormat> own = model_format_of(path_from_utf8(file));
        return own > ModelFormat::ply && own != best[stem_of(file)];
    });
    return files;
}

std::vector<BatchInput> find_files(const std::vector<fs::path>& inputs, const FileChoice& choose,
                                   std::string_view wanted, const BatchOptions& options) {
    const std::vector<fs::path> own_folders{resolved(options.output_folder),
                                            resolved(options.golden_folder.value_or(options.output_folder))};
    const auto is_readable = [](const fs::path& file) { return kind_of_file(file) != FileKind::other; };
    std::vector<BatchInput> found;
    for (const fs::path& input : inputs) {
        std::error_code error;
        if (!fs::exists(input, error))
            throw InputError(fmt::format("{}: there is no such file or folder", to_utf8(input)));
        if (!fs::is_directory(input, error)) {
            found.push_back(found_as(input, input.filename()));
            continue;
        }
        std::vector<std::string> chosen = choose(input, files_below(input, own_folders, is_readable));
        if (chosen.empty()) throw InputError(fmt::format("{}: there are no {} in this folder", to_utf8(input), wanted));
        std::ranges::sort(chosen, {}, path_from_utf8);  // folder by folder, which decides the shards
        for (const std::string& file : chosen)
            found.push_back(found_as(input / path_from_utf8(file), path_from_utf8(file)));
    }
    return found;
}

/// Downloads come with JSON files that are no scenes. Where there are real scenes, one that is in doubt fails as a job.
std::vector<std::string> scenes_or_stand_ins(const fs::path& folder, const std::vector<std::string>& all,
                                             const WarningSink& warn) {
    std::vector<std::string> scenes;
    std::vector<std::string> others;
    bool has_plain_scene = false;
    for (const std::string& file : of_kind(all, FileKind::scene)) {
        const SceneLikeness likeness = scene_likeness(folder / path_from_utf8(file));
        has_plain_scene |= likeness == SceneLikeness::plain;
        (likeness == SceneLikeness::none ? others : scenes).push_back(file);
    }
    const auto warn_of = [&](const std::vector<std::string>& passed_over) {
        if (passed_over.empty()) return;
        warn(fmt::format(
            "{}: this is not a scene, and is passed over{}", to_utf8(folder / path_from_utf8(passed_over[0])),
            passed_over.size() > 1 ? fmt::format(" with {} other JSON files", passed_over.size() - 1) : ""));
    };
    for (const FileKind kind : {FileKind::model, FileKind::map}) {
        if (std::vector<std::string> stand_ins = of_kind(all, kind); !has_plain_scene && !stand_ins.empty()) {
            if (kind == FileKind::map && !scenes.empty()) break;  // they may be the textures of a broken scene
            warn_of(scenes);
            return without_lesser_formats(std::move(stand_ins));
        }
    }
    warn_of(others);
    return scenes;
}

}  // namespace

std::vector<BatchInput> find_scenes(const BatchOptions& options, const WarningSink& warn) {
    const auto choose = [&](const fs::path& folder, const auto& all) { return scenes_or_stand_ins(folder, all, warn); };
    return find_files(options.inputs, choose, "scenes, models or maps", options);
}

std::vector<BatchInput> find_maps(const BatchOptions& options) {
    const auto choose = [](const fs::path& /*folder*/, const auto& all) { return of_kind(all, FileKind::map); };
    std::vector<BatchInput> maps;
    for (const fs::path& map : options.environments) {
        std::error_code missing;
        if (preset_called(map) && !fs::exists(map, missing)) {
            maps.push_back(found_as(map, map));
        } else {
            std::ranges::copy(find_files({map}, choose, "maps", options), std::back_inserter(maps));
        }
    }
    return maps;
}

}  // namespace ibl
