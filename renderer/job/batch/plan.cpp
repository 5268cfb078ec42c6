#include "job/batch/plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/batch/claims.hpp"
#include "job/batch/frames.hpp"
#include "job/batch/inputs.hpp"
#include "job/batch/sweep.hpp"
#include "job/file_search.hpp"
#include "loader/scene_loader.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

/// From 0 to 0 for a single picture.
FrameRange frames_of(const PlannedJob& job, const BatchOptions& options) {
    if (options.frames) return *options.frames;
    if (options.turntable_frames > 0) return {1, options.turntable_frames};
    if (!options.plays_animation) return {std::min(options.views, 1), options.views};
    try {
        const Scene still =
            load_scene(job.scene_file, overrides_of(job, options), Observer().warn, {}, options.job.allowed_folders);
        return {1, frames_of_clips(still, options.fps)};
    } catch (const InputError&) {
        return {1, 1};  // that job tells the fault
    }
}

void add_frames(PlannedJob job, const FrameRange& frames, std::vector<PlannedJob>& jobs) {
    if (std::cmp_greater(frames.last - frames.first, most_swept_jobs)) {
        throw InputError(fmt::format("{}: its clip has {} frames, and the limit is {}; choose some with --frames",
                                     to_utf8(job.scene_file), frames.last, most_swept_jobs));
    }
    const std::string still = job.name;
    job.labels.emplace_back();
    for (job.frame = frames.first; job.frame <= frames.last; ++job.frame) {
        job.name = job.frame == 0 ? still : fmt::format("{}.{:04}", still, job.frame);
        job.labels.back() = fmt::format("frame {}", job.frame);
        job.place = jobs.size();
        jobs.push_back(job);
    }
}

/// An animation is played once for each view.
void add_views(const PlannedJob& job, const BatchOptions& options, std::vector<PlannedJob>& jobs) {
    const FrameRange frames = frames_of(job, options);
    if (!options.plays_animation || options.views == 0) return add_frames(job, frames, jobs);
    for (int view = 1; view <= options.views; ++view) {
        PlannedJob own = job;
        own.view = view;
        for (std::string* name : {&own.name, &own.scene_name}) *name += fmt::format("__view={}", view);
        own.labels.push_back(fmt::format("view {}", view));
        add_frames(std::move(own), frames, jobs);
    }
}

std::vector<PlannedJob> all_jobs(const BatchOptions& options, const WarningSink& warn) {
    std::vector<BatchInput> maps = find_maps(options);
    if (maps.empty()) maps.emplace_back();
    const std::vector<BatchInput> scenes = find_scenes(options, warn);
    const std::vector<Combination> combinations =
        combinations_of(options.variations, scenes.size() * maps.size() * std::max(options.turntable_frames, 1));
    std::vector<PlannedJob> jobs;
    for (const BatchInput& scene : scenes) {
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
        for (const BatchInput& map : maps) {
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
                add_views(job, options, jobs);
            }
        }
    }
    return jobs;
}

/// A batch of single files says nothing of the scenes that it was not given.
std::vector<fs::path> goldens_without_job(const std::vector<PlannedJob>& jobs, const BatchOptions& options) {
    const auto is_folder = [](const fs::path& path) {
        std::error_code unknown;
        return fs::is_directory(path, unknown);
    };
    if (!options.golden_folder || !is_folder(*options.golden_folder) || options.frames ||
        std::ranges::none_of(options.inputs, is_folder))
        return {};
    std::set<std::string> taken;
    for (const PlannedJob& job : jobs) taken.insert(file_identity(golden_of(job, options)));
    const auto is_exr = [&](const fs::path& file) { return file.extension() == ".exr"; };
    std::vector<fs::path> orphans;
    for (const std::string& name : files_below(*options.golden_folder, {resolved(options.output_folder)}, is_exr)) {
        const fs::path golden = *options.golden_folder / path_from_utf8(name);
        if (!taken.contains(file_identity(golden))) orphans.push_back(golden);
    }
    return orphans;
}

}  // namespace

BatchPlan plan_batch(const BatchOptions& options, const std::vector<fs::path>& also_read, const WarningSink& warn) {
    std::vector<PlannedJob> jobs = all_jobs(options, warn);
    if (const auto& checkpoint = options.job.render.checkpoint) {
        for (PlannedJob& job : jobs)
            job.checkpoint = jobs.size() == 1
                                 ? *checkpoint
                                 : fs::path(*checkpoint) += fmt::format(".{}", Hasher().add(job.name).hex());
    }
    check_destinations(jobs, options, also_read);
    std::vector<fs::path> orphans = goldens_without_job(jobs, options);
    for (const fs::path& golden : orphans) warn(fmt::format("{}: this golden has no scene", to_utf8(golden)));
    std::erase_if(jobs, [&](const PlannedJob& job) { return job.place % options.shard.count != options.shard.index; });
    for (std::size_t place = 0; place < jobs.size(); ++place) jobs[place].place = place;

    // Scenes in different folders spell the path of one map differently.
    std::map<fs::path, fs::path> first_spellings;
    for (PlannedJob& job : jobs) {
        if (!job.map_file.empty())
            job.map_file = first_spellings.emplace(resolved(job.map_file), job.map_file).first->second;
    }
    std::ranges::stable_sort(jobs, {}, &PlannedJob::map_file);
    return {std::move(jobs), std::move(orphans)};
}

std::vector<Override> overrides_of(const PlannedJob& job, const BatchOptions& options) {
    std::vector<Override> overrides = options.job.overrides;
    std::ranges::copy(job.varied, std::back_inserter(overrides));
    if (options.turntable_frames > 0 && options.turned != TurntablePart::environment)
        overrides.insert(overrides.begin(), {"camera.fit", "turn", "--turntable"});
    if (!job.map_name.empty()) overrides.push_back({"environment.file", to_utf8(job.map_file), "--environments", true});
    return overrides;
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
