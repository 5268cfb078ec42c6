#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ibl/export.hpp"

// docs/baking.md describes the files.
namespace ibl {

enum class BakeFormat { ktx2, exr };

struct BakeOptions {
    std::vector<std::filesystem::path> maps;
    std::filesystem::path output_folder;  ///< with several maps, each gets a folder of its name in it
    int size = 256;
    std::optional<int> levels;
    BakeFormat format = BakeFormat::ktx2;
    double rotation = 0;                           ///< as a scene's `environment` has it
    std::string layout = "auto";                   ///< likewise
    std::string engine = "khronos";                ///< whose levels are made, and whose own file is written
    std::optional<std::filesystem::path> preview;  ///< a PNG or JPEG; for one map only
    std::optional<int> lanes;
    bool nonnegative = false;  ///< the engine's own file gets the harmonics that never go negative
};

struct BakedLevel {
    int size = 0;
    double roughness = 0;

    bool operator==(const BakedLevel&) const = default;
};

struct BakeReport {
    std::string device;
    int lanes = 1;
    std::vector<BakedLevel> levels;
    std::vector<std::filesystem::path> outputs;
    double seconds = 0;
};

/// What `ibl-render bake --json` prints.
IBL_API std::string json_of(const BakeReport& report);

}  // namespace ibl
