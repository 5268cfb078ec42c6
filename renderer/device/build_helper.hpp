#pragma once

#include <span>
#include <string>
#include <string_view>

#include "device/device.hpp"

/// Drivers compile one kernel at a time in a process. So the program starts copies of itself, which build some of a
/// scene's kernels and leave them in the cache. Whatever a helper fails to build, its parent builds as usual.
namespace ibl {

/// The first word of a helper's command line.
constexpr std::string_view build_helper_word = "--build-helper";

/// For the start of a program that hands the words after `build_helper_word` to `help_to_build`. A library must not
/// start its host, so it has no helpers.
void allow_build_helpers();

void help_to_build(std::span<const std::string> words);

/// How many the machine has the cores and the memory for.
std::size_t most_build_helpers();

class BuildHelper {
public:
    BuildHelper(int device_index, std::span<const Program> programs);
    /// Stops it, unless it was waited for.
    ~BuildHelper();
    BuildHelper(const BuildHelper&) = delete;
    BuildHelper& operator=(const BuildHelper&) = delete;

    void wait();

private:
    int process_ = 0;
};

}  // namespace ibl
