#include "support/paths.hpp"

#include <random>
#include <string>

namespace ibl::test {

std::filesystem::path source_folder() { return IBL_SOURCE_DIR; }

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() / ("ibl-test-" + std::to_string(std::random_device()()))) {
    std::filesystem::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace ibl::test
