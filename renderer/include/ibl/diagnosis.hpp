#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ibl/options.hpp"

// docs/diagnosis.md describes the kinds of cause.
namespace ibl {

struct DiagnoseOptions {
    JobOptions job;
    std::optional<std::filesystem::path> mask;  ///< as in CompareOptions, like the next two
    bool ignore_alpha = false;
    bool ignore_profiles = false;
    std::optional<std::filesystem::path> picture;  ///< a PNG or JPEG of the screenshot, our picture and the fitted one
};

struct Cause {
    std::string kind;
    std::variant<std::monostate, double, std::string> value;
    std::string advice;
    std::vector<std::string> settings;  ///< for `--set`, to make our picture match
};

struct Diagnosis {
    double before = 0;  ///< the mean FLIP error between the screenshot and our picture
    double after = 0;   ///< and the fitted one
    bool is_explained = false;
    std::string message;
    std::vector<Cause> causes;  ///< the most important first
    std::vector<Cause> limits;  ///< differences that are no faults of a real-time engine
};

/// What `ibl-render diagnose --json` prints.
IBL_API std::string json_of(const Diagnosis& diagnosis);

}  // namespace ibl
