#include "job/batch/plan.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "job/batch/claims.hpp"
#include "job/batch/inputs.hpp"
#include "job/batch/sweep.hpp"
#include "loader/scene_loader.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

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
                add_frames(std::move(job), options.turntable_frames, jobs);
            }
        }
    }
    return jobs;
}

}  // namespace

std::vector<PlannedJob> plan_batch(const BatchOptions& options, const std::vector<fs::path>& also_read,
                                   const WarningSink& warn) {
    std::vector<PlannedJob> jobs = all_jobs(options, warn);
    if (const auto& checkpoint = options.job.render.checkpoint) {
        for (PlannedJob& job : jobs)
            job.checkpoint = jobs.size() == 1
                                 ? *checkpoint
                                 : fs::path(*checkpoint) += fmt::format(".{}", Hasher().add(job.name).hex());
    }
    check_destinations(jobs, options, also_read);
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

std::vector<Override> overrides_of(const PlannedJob& job, const BatchOptions& options) {
    std::vector<Override> overrides = options.job.overrides;
    std::ranges::copy(job.varied, std::back_inserter(overrides));
    if (job.frame > 0 && options.turned != TurntablePart::environment)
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
