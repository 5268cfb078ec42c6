#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/compare.hpp"
#include "ibl/options.hpp"
#include "ibl/reports.hpp"

namespace ibl {

/// Every `count`th job, from the one at `index`.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
};

/// What a turntable turns.
enum class TurntablePart { objects, camera, environment };

/// What `--vary PATH=LIST` gives.
struct Variation {
    std::string path;  ///< as an Override's
    std::string list;  ///< a JSON list of values, or FROM:TO:COUNT
};

/// Counted from 1, and both ends belong to it.
struct FrameRange {
    int first = 1;
    int last = 1;
};

struct BatchOptions {
    std::vector<std::filesystem::path> inputs;  ///< scenes and folders
    std::filesystem::path output_folder;
    std::string extension = ".exr";
    JobOptions job;

    std::vector<std::filesystem::path> environments;  ///< maps and folders; each scene is rendered under each map
    int turntable_frames = 0;
    TurntablePart turned = TurntablePart::objects;
    Shard shard;
    bool skip_existing = false;

    std::optional<std::filesystem::path> golden_folder;
    bool update_golden = false;
    CompareOptions compare;

    std::optional<std::filesystem::path> html_report;
    std::optional<std::filesystem::path> junit_report;

    std::vector<Variation> variations;           ///< a job for each combination
    std::optional<std::filesystem::path> sheet;  ///< a PNG or JPEG with all jobs in a labelled grid

    int views = 0;                 ///< cameras spread evenly round the objects
    bool plays_animation = false;  ///< a job for each frame of the clips that a scene's meshes name
    double fps = 24;
    std::optional<FrameRange> frames;              ///< only these, of an animation or a turntable
    std::optional<std::filesystem::path> cameras;  ///< NeRF's transforms.json
    std::optional<std::filesystem::path> video;    ///< .mp4, .webm or .gif
    bool rewrite_golden = false;                   ///< `update_golden` replaces even those that pass
};

enum class JobStatus { ok, differs, error, skipped };

inline std::string_view to_string(JobStatus status) {
    switch (status) {
    case JobStatus::ok:
        return "ok";
    case JobStatus::differs:
        return "differs";
    case JobStatus::skipped:
        return "skipped";
    case JobStatus::error:
        break;
    }
    return "error";
}

/// Private to the library: what the HTML report's viewer knows of a picture beside its preview.
struct PictureNotes {
    int width = 0;  ///< at full size
    int height = 0;
    std::filesystem::path detail;  ///< of a failed job: the exact pixels around the change
    PixelRegion detail_at;
};

/// Private to the library: the HTML report's small pictures. Files hold them while a batch runs, so that its memory
/// does not grow with its length.
struct JobPictures {
    std::filesystem::path render;
    std::filesystem::path golden;
    std::filesystem::path difference;
    PictureNotes render_notes;
    PictureNotes golden_notes;
    PictureNotes difference_notes;
};

struct JobResult {
    std::string name;   ///< the output's path below the output folder, with `/` and without extension
    std::string scene;  ///< the part of the name that is the scene's: a row of the contact sheet
    std::string map;    ///< with --environments, the map's name: a column
    int frame = 0;      ///< of a turntable, an animation or the views, from 1
    JobStatus status = JobStatus::ok;
    std::string message;
    std::filesystem::path output;
    double seconds = 0;
    std::optional<Comparison> comparison;
    JobPictures pictures;
    std::vector<Override> varied;       ///< its value of each Variation, as JSON
    Seconds times;                      ///< `write` runs beside the next job, so `seconds` leaves most of it out
    std::optional<CameraFacts> camera;  ///< unless its scene could not be read
    int width = 0;                      ///< of its film
    int height = 0;
    std::string blank;  ///< `empty` if no object shows, `dark` if they are all but black, and otherwise nothing
    bool wrote_golden = false;

    /// A job whose rendering was skipped has passed, unless its comparison made it `differs`.
    bool passed() const { return status == JobStatus::ok || status == JobStatus::skipped; }
};

struct BatchReport {
    std::string device;
    bool device_failed = false;  ///< in some job
    bool has_goldens = false;
    double seconds = 0;
    std::vector<JobResult> jobs;
    std::vector<std::filesystem::path> orphans;  ///< goldens that no job of any shard has

    std::size_t count(JobStatus status) const {
        return static_cast<std::size_t>(std::ranges::count(jobs, status, &JobResult::status));
    }
    std::size_t failed() const { return count(JobStatus::differs) + count(JobStatus::error); }
};

/// Hears of each job as it ends.
using JobSink = std::function<void(const JobResult& result)>;

/// What `ibl-render batch --json` prints.
IBL_API std::string json_of(const BatchReport& report);

/// A camera, as the JSON of a render and of a job has it.
IBL_API std::string json_of(const CameraFacts& camera);

}  // namespace ibl
