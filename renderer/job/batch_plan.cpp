#include "job/batch_plan.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/sweep.hpp"
#include "loader/file_kinds.hpp"
#include "loader/scene_loader.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

struct Found {
    fs::path file;
    std::string name;  ///< below the folder that it was found in, without its extension
};

Found found_as(const fs::path& file, fs::path below) {
    const std::u8string name = below.replace_extension().generic_u8string();
    return {file, {name.begin(), name.end()}};
}

/// In order, without hidden files and the batch's own folders.
std::vector<fs::path> files_below(const fs::path& folder, const BatchOptions& options) try {
    const fs::path outputs = resolved(options.output_folder);
    const fs::path goldens = resolved(options.golden_folder.value_or(outputs));
    std::vector<fs::path> files;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
        const bool hidden = to_utf8(entry->path().filename()).starts_with('.');
        std::error_code dangling;
        if (!entry->is_directory(dangling)) {
            if (!hidden) files.push_back(entry->path());
        } else if (hidden || resolved(*entry) == outputs || resolved(*entry) == goldens) {
            entry.disable_recursion_pending();
        }
    }
    std::ranges::sort(files);
    return files;
} catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: cannot be searched: {}", to_utf8(folder), error.code().message()));
}

/// A file gives itself. A folder gives its files of the first of `kinds` that it has.
std::vector<Found> find_files(const std::vector<fs::path>& inputs, std::initializer_list<FileKind> kinds,
                              std::string_view wanted, const BatchOptions& options) {
    std::vector<Found> found;
    for (const fs::path& input : inputs) {
        std::error_code error;
        if (!fs::exists(input, error))
            throw InputError(fmt::format("{}: there is no such file or folder", to_utf8(input)));
        if (!fs::is_directory(input, error)) {
            found.push_back(found_as(input, input.filename()));
            continue;
        }
        const std::vector<fs::path> files = files_below(input, options);
        const auto* kind =
            std::ranges::find_if(kinds, [&](FileKind k) { return std::ranges::count(files, k, kind_of_file) > 0; });
        if (kind == kinds.end())
            throw InputError(fmt::format("{}: there are no {} in this folder", to_utf8(input), wanted));
        for (const fs::path& file : files) {
            if (kind_of_file(file) == *kind) found.push_back(found_as(file, file.lexically_relative(input)));
        }
    }
    return found;
}

void add_frames(PlannedJob job, int frames, std::vector<PlannedJob>& jobs) {
    const std::string still = job.name;
    job.labels.emplace_back();
    for (job.frame = std::min(frames, 1); job.frame <= frames; ++job.frame) {
        job.name = job.frame == 0 ? still : fmt::format("{}.{:04}", still, job.frame);
        job.labels.back() = fmt::format("frame {}", job.frame);
        job.place = jobs.size();
        jobs.push_back(job);
    }
}

std::vector<PlannedJob> all_jobs(const BatchOptions& options) {
    std::vector<Found> maps = find_files(options.environments, {FileKind::map}, "maps", options);
    if (maps.empty()) maps.emplace_back();
    const std::vector<Found> scenes = find_files(options.inputs, {FileKind::scene, FileKind::model, FileKind::map},
                                                 "scenes, models or maps", options);
    const std::vector<Combination> combinations =
        combinations_of(options.variations, scenes.size() * maps.size() * std::max(options.turntable_frames, 1));
    std::vector<PlannedJob> jobs;
    for (const Found& scene : scenes) {
        std::map<std::string, fs::path> own_maps;  // by the values that bear on them
        const auto own_map = [&](const Combination& values) {
            std::vector<Override> overrides = options.job.overrides;
            std::string key;
            for (const Override& value : values.overrides) {
                if (!lower_case(value.path).starts_with("environment") || lower_case(value.path).ends_with(".rotation"))
                    continue;
                overrides.push_back(value);
                key += value.origin;
            }
            if (!own_maps.contains(key)) own_maps[key] = peek_map_file(scene.file, overrides);
            return own_maps[key];
        };
        for (const Found& map : maps) {
            for (const Combination& values : combinations) {
                PlannedJob job{.scene_file = scene.file,
                               .map_file = map.file.empty() ? own_map(values) : map.file,
                               .scene_name = scene.name + values.suffix,
                               .map_name = map.name,
                               .varied = values.overrides,
                               .labels = {scene.name, map.name}};
                std::ranges::replace(job.map_name, '/', '_');
                job.name = (map.file.empty() ? scene.name : scene.name + "__" + job.map_name) + values.suffix;
                std::ranges::copy(values.labels, std::back_inserter(job.labels));
                add_frames(std::move(job), options.turntable_frames, jobs);
            }
        }
    }
    return jobs;
}

std::string describe(const PlannedJob& job) {
    return to_utf8(job.scene_file) + (job.map_name.empty() ? "" : " under " + to_utf8(job.map_file));
}

void check_destinations(const std::vector<PlannedJob>& jobs, const BatchOptions& options) {
    std::map<std::string, std::string> uses;  // from a file to what becomes of it
    for (const PlannedJob& job : jobs) {
        for (const fs::path& input : {job.scene_file, job.map_file}) {
            if (!input.empty()) uses.emplace(file_identity(input), "is an input");
        }
    }
    const auto claim = [&](const fs::path& path, const std::string& writer) {
        const auto [use, is_new] = uses.emplace(file_identity(path), "is also written by " + writer);
        if (!is_new)
            throw InputError(fmt::format("{}: {} would write this file, which {}", to_utf8(path), writer, use->second));
    };
    const fs::path goldens = options.golden_folder ? resolved(*options.golden_folder) : fs::path();
    const auto claim_output = [&](const fs::path& path, const std::string& writer) {
        if (options.golden_folder && is_within(resolved(path), goldens)) {
            throw InputError(
                fmt::format("{}: this is in the golden folder, where only --update-golden may write", to_utf8(path)));
        }
        claim(path, writer);
    };
    for (const PlannedJob& job : jobs) {
        for (const fs::path& output : outputs_of(job, options)) claim_output(output, describe(job));
        if (options.update_golden) claim(golden_of(job, options), describe(job));
    }
    if (options.html_report) claim_output(*options.html_report, "--report");
    if (options.job.render.checkpoint) claim_output(*options.job.render.checkpoint, "--checkpoint");
    if (options.sheet) claim_output(*options.sheet, "--sheet");
    if (options.junit_report) claim_output(*options.junit_report, "--junit");
}

}  // namespace

std::vector<PlannedJob> plan_batch(const BatchOptions& options) {
    std::vector<PlannedJob> jobs = all_jobs(options);
    check_destinations(jobs, options);
    if (const auto& checkpoint = options.job.render.checkpoint) {
        for (PlannedJob& job : jobs)
            job.checkpoint = jobs.size() == 1
                                 ? *checkpoint
                                 : fs::path(*checkpoint) += fmt::format(".{}", Hasher().add(job.name).hex());
    }
    std::erase_if(jobs, [&](const PlannedJob& job) { return job.place % options.shard.count != options.shard.index; });
    for (std::size_t place = 0; place < jobs.size(); ++place) jobs[place].place = place;

    // Scenes in different folders spell the path of one map differently.
    std::map<fs::path, fs::path> first_spellings;
    for (PlannedJob& job : jobs) {
        if (!job.map_file.empty())
            job.map_file = first_spellings.emplace(resolved(job.map_file), job.map_file).first->second;
    }
    std::ranges::stable_sort(jobs, {}, &PlannedJob::map_file);
    return jobs;
}

std::vector<fs::path> outputs_of(const PlannedJob& job, const BatchOptions& options) {
    std::vector<fs::path> outputs{options.output_folder / path_from_utf8(job.name + options.extension)};
    if (options.golden_folder && options.extension != ".exr")
        outputs.push_back(options.output_folder / path_from_utf8(job.name + ".exr"));
    return outputs;
}

fs::path golden_of(const PlannedJob& job, const BatchOptions& options) {
    return options.golden_folder.value() / path_from_utf8(job.name + ".exr");
}

}  // namespace ibl
