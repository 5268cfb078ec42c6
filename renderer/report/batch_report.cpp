#include "report/batch_report.hpp"

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "core/version.hpp"

namespace ibl {
namespace {

nlohmann::ordered_json describe(const JobResult& job) {
    nlohmann::ordered_json json;
    json["name"] = valid_utf8(job.name);
    json["status"] = to_string(job.status);
    json["message"] = valid_utf8(job.message);
    json["scene"] = valid_utf8(job.scene);
    if (!job.map.empty()) json["map"] = valid_utf8(job.map);
    if (job.frame > 0) json["frame"] = job.frame;
    for (const Override& value : job.varied)
        json["values"][valid_utf8(value.path)] = nlohmann::ordered_json::parse(value.value);
    json["output"] = valid_utf8(to_utf8(job.output));
    json["seconds"] = job.seconds;
    json["times"] = {
        {"load", job.times.load}, {"build", job.times.build}, {"render", job.times.render}, {"write", job.times.write}};
    if (job.wrote_golden) json["golden_written"] = true;
    if (job.camera) json["camera"] = to_json(*job.camera);
    if (!job.blank.empty()) json["blank"] = job.blank;
    if (job.comparison) json["comparison"] = to_json(*job.comparison);
    return json;
}

}  // namespace

nlohmann::ordered_json to_json(const CameraFacts& camera) {
    return {{"type", camera.projection},
            {"to_world", camera.to_world},
            {"intrinsics", camera.intrinsics ? nlohmann::ordered_json(*camera.intrinsics) : nlohmann::ordered_json()}};
}

nlohmann::ordered_json to_json(const BatchReport& report) {
    nlohmann::ordered_json json;
    json["passed"] = report.jobs.size() - report.failed();
    json["failed"] = report.failed();
    json["skipped"] = report.count(JobStatus::skipped);
    json["blank"] = std::ranges::count_if(report.jobs, [](const JobResult& job) { return !job.blank.empty(); });
    json["version"] = version();
    json["device"] = valid_utf8(report.device);
    json["seconds"] = report.seconds;
    json["orphans"] = nlohmann::ordered_json::array();
    for (const std::filesystem::path& golden : report.orphans) json["orphans"].push_back(valid_utf8(to_utf8(golden)));
    json["jobs"] = nlohmann::ordered_json::array();
    for (const JobResult& job : report.jobs) json["jobs"].push_back(describe(job));
    return json;
}

}  // namespace ibl
