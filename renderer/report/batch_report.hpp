#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "compare/compare.hpp"
#include "ibl/batch.hpp"

namespace ibl {

/// Each pixel is the mean of `factor` x `factor`.
DisplayImage shrunk(const DisplayImage& picture, int factor);

/// The bytes of a PNG or JPEG no larger than a report needs.
std::string encode_preview(const DisplayImage& picture);

/// The same for a picture from `draw_difference`: a PNG in which a mark of one pixel keeps its colour.
std::string encode_difference_preview(const DisplayImage& picture);

nlohmann::ordered_json to_json(const Comparison& comparison);
nlohmann::ordered_json to_json(const CameraFacts& camera);
nlohmann::ordered_json to_json(const BatchReport& report);
/// NeRF's. `fps` gives the frames of an animation their times.
void write_transforms(const std::filesystem::path& path, const BatchReport& report, std::optional<double> fps);
void write_junit(const std::filesystem::path& path, const BatchReport& report);
void write_html(const std::filesystem::path& path, const BatchReport& report);

}  // namespace ibl
