#include <cmath>

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/text.hpp"
#include "report/batch_report.hpp"

namespace ibl {
namespace {

/// With the keys of Instant NGP and Nerfstudio beside NeRF's own.
nlohmann::ordered_json lens_of(const JobResult& job, const CameraFacts& camera) {
    nlohmann::ordered_json lens{{"w", job.width}, {"h", job.height}};
    if (camera.projection != "perspective")
        lens["camera_model"] = camera.projection == "panorama" ? "EQUIRECTANGULAR" : "ORTHOPHOTO";
    if (!camera.intrinsics) return lens;
    const auto& [x, y, unused] = *camera.intrinsics;
    if (camera.projection == "perspective") {
        lens["camera_angle_x"] = 2 * std::atan(job.width / x[0] / 2);
        lens["camera_angle_y"] = 2 * std::atan(job.height / y[1] / 2);
    }
    lens.update({{"fl_x", x[0]}, {"fl_y", y[1]}, {"cx", x[2]}, {"cy", y[2]}});
    return lens;
}

}  // namespace

void write_transforms(const std::filesystem::path& path, const BatchReport& report, std::optional<double> fps) {
    nlohmann::ordered_json document = nlohmann::ordered_json::object();
    nlohmann::ordered_json frames = nlohmann::ordered_json::array();
    const std::filesystem::path folder = resolved(path).parent_path();
    for (const JobResult& job : report.jobs) {
        if (!job.camera || job.status == JobStatus::error) continue;
        const std::u8string name = resolved(job.output).lexically_proximate(folder).generic_u8string();
        nlohmann::ordered_json frame{{"file_path", valid_utf8(std::string(name.begin(), name.end()))},
                                     {"transform_matrix", job.camera->to_world}};
        if (fps) frame["time"] = (job.frame - 1) / *fps;
        const nlohmann::ordered_json lens = lens_of(job, *job.camera);
        if (frames.empty()) document = lens;
        if (lens != document) frame.update(lens);
        frames.push_back(std::move(frame));
    }
    document["frames"] = std::move(frames);
    write_file(path, document.dump(2) + '\n');
}

}  // namespace ibl
