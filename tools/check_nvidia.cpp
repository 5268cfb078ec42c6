// Has NVIDIA's OpenCL compiler build the general tracers, and then those for random sets of features, since it never
// ends on some valid code. It needs no GPU. docs/development.md says how to get the library.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <exception>
#include <random>
#include <span>
#include <string>

#include <fmt/format.h>

#include "core/platform.hpp"
#include "core/stopwatch.hpp"
#include "device/kernel_source.hpp"
#include "prepare/features.hpp"
#include "render/programs.hpp"
#include "shared/caustics.h"

namespace {

using namespace ibl;

constexpr unsigned most_seconds = 120;

using Compile = int (*)(const char** sources, unsigned count, const std::size_t* lengths, const char* options,
                        char** log, char** assembly);

Features random_features(unsigned seed) {
    Features features;
    std::mt19937 random(seed);
    for (const FeatureRow& row : feature_table) {
        // Real scenes have few of the lobes, and many have meshes.
        features.add(row.feature,
                     random() % 4 < (row.feature == Feature::MESHES || row.feature == Feature::PBR ? 3U : 1U));
    }
    const bool has_tree = features.has(Feature::MESHES) || features.has(Feature::SHAPE_NODES);
    return features.built_as(Build::special).remove(Feature::TREE).add(Feature::TREE, has_tree);
}

/// In a process of its own, which an alarm can end.
bool compiles(Compile compile, const Program& program) {
    std::string options = "-cl-std=CL1.2 -cl-nv-cstd=CL1.2 -cl-nv-arch sm_90 -nv-m64 -cl-denorms-are-zero";
    for (const auto& [name, value] : program.defines) options += fmt::format(" -D{}={}", name, value);
    const std::string source = "#pragma clang diagnostic ignored \"-Weverything\"\n" + expand_includes(program.source);
    const pid_t child = fork();
    if (child == 0) {
        alarm(most_seconds);
        const char* text = source.c_str();
        const std::size_t length = source.size();
        char* log = nullptr;
        char* assembly = nullptr;
        const bool failed = compile(&text, 1, &length, options.c_str(), &log, &assembly) != 0;
        if (failed && log != nullptr) fmt::print(stderr, "{}\n", log);
        std::_Exit(failed ? 1 : 0);
    }
    int status = 1;
    return waitpid(child, &status, 0) == child && status == 0;
}

bool check(Compile compile, unsigned number) {
    const Features features = number < 2 ? Features::everything() : random_features(number);
    const KernelForm form{1, MapTexture::image};
    const std::array<std::pair<const char*, Program>, 7> kinds{
        {{"paths", path_program(form, features)},
         {"photons", caustic_program(form, features, kernel::TASK_PHOTONS)},
         {"paths", path_program(form, features)},
         {"gathering", caustic_program(form, features, kernel::TASK_GATHER)},
         {"paths", path_program(form, features)},
         {"glints", caustic_program(form, features, kernel::TASK_GLINTS)},
         {"layers", first_surfaces_program(form, features)}}};
    const auto& [entry, program] = kinds.at(number % kinds.size());
    const Stopwatch watch;
    const bool passed = compiles(compile, program);
    std::string line =
        fmt::format("{} {}: {} after {:.0f} s", number, entry, passed ? "built" : "FAILED", watch.seconds());
    for (const FeatureRow& row : feature_table) {
        if (!passed && features.has(row.feature)) line += fmt::format(" {}", row.macro);
    }
    fmt::print(stderr, "{}\n", line);
    return passed;
}

}  // namespace

int main(int count, char** values) try {
    const std::span words(values, static_cast<std::size_t>(count));
    if (words.size() != 4) {
        fmt::print(stderr, "usage: check-nvidia LIBRARY FIRST END\n");
        return 2;
    }
    void* function = platform::find_function(platform::load_library(words[1]), "NvCliCompileProgram");
    if (function == nullptr) {
        fmt::print(stderr, "{}: it is not a driver's libnvidia-nvvm\n", words[1]);
        return 2;
    }
    bool passed = true;
    for (auto number = std::stoul(words[2]); number < std::stoul(words[3]); ++number)
        passed &= check(reinterpret_cast<Compile>(function), static_cast<unsigned>(number));
    return passed ? 0 : 1;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
