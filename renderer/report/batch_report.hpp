#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "analysis/compare.hpp"

namespace ibl {

enum class JobStatus { ok, differs, error, skipped };

std::string_view to_string(JobStatus status);

/// Small encoded pictures (`encode_preview`), empty where there is none. Files hold them, so that a batch's memory
/// does not grow with its length.
struct JobPictures {
    std::filesystem::path render;
    std::filesystem::path golden;
    std::filesystem::path difference;
};

struct JobResult {
    std::string name;   ///< the output's path below the output folder, with `/` and without extension
    std::string scene;  ///< the part of the name that is the scene's: a row of the contact sheet
    std::string map;    ///< with --environments, the map's name: a column
    int frame = 0;      ///< of a turntable, from 1
    JobStatus status = JobStatus::ok;
    std::string message;
    std::filesystem::path output;
    double seconds = 0;
    std::optional<Comparison> comparison;
    JobPictures pictures;

    /// A job whose rendering was skipped has passed, unless its comparison made it `differs`.
    bool passed() const { return status == JobStatus::ok || status == JobStatus::skipped; }
};

struct BatchReport {
    std::string device;
    bool device_failed = false;  ///< in some job
    bool has_goldens = false;
    double seconds = 0;
    std::vector<JobResult> jobs;

    std::size_t count(JobStatus status) const;
    std::size_t failed() const { return count(JobStatus::differs) + count(JobStatus::error); }
};

/// The bytes of a PNG or JPEG no larger than a report needs.
std::string encode_preview(const DisplayImage& picture);

/// The same for a picture from `draw_difference`: a PNG in which a mark of one pixel keeps its colour.
std::string encode_difference_preview(const DisplayImage& picture);

nlohmann::ordered_json to_json(const Comparison& comparison);
nlohmann::ordered_json to_json(const BatchReport& report);
void write_junit(const std::filesystem::path& path, const BatchReport& report);
void write_html(const std::filesystem::path& path, const BatchReport& report);

}  // namespace ibl
