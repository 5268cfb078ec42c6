#include "device/build_helper.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include <nlohmann/json.hpp>

#include "core/memory.hpp"

#ifdef __linux__
#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace ibl {

// NOLINTNEXTLINE: the library's macro
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, source, defines, flush_denormals, most_registers)

#ifdef __linux__

namespace {

bool helpers_are_allowed = false;

}  // namespace

void allow_build_helpers() { helpers_are_allowed = true; }

void help_to_build(std::span<const std::string> words) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (words.size() != 2) return;
    Device device(words[0]);
    for (const Program& program : nlohmann::json::parse(words[1]).get<std::vector<Program>>())
        device.build({&program, 1});
}

std::size_t most_build_helpers() {
    constexpr std::uint64_t ample_for_a_compiler = 1 << 30;
    cpu_set_t cores;
    if (!helpers_are_allowed || sched_getaffinity(0, sizeof cores, &cores) != 0) return 0;
    return std::min<std::size_t>(CPU_COUNT(&cores) - 1, memory_left() / ample_for_a_compiler);
}

BuildHelper::BuildHelper(int device_index, std::span<const Program> programs) {
    std::array<std::string, 4> words{"ibl-render", std::string(build_helper_word), std::to_string(device_index),
                                     nlohmann::json(std::vector(programs.begin(), programs.end())).dump()};
    std::array<char*, words.size() + 1> arguments{};
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_RDWR, 0);
    if (posix_spawn(&process_, "/proc/self/exe", &silence, nullptr, arguments.data(), environ) != 0) process_ = 0;
    posix_spawn_file_actions_destroy(&silence);
}

BuildHelper::~BuildHelper() {
    if (process_ != 0) kill(process_, SIGKILL);
    wait();
}

void BuildHelper::wait() {
    if (process_ != 0 && waitpid(process_, nullptr, 0) == process_) process_ = 0;
}

#else

void allow_build_helpers() {}
void help_to_build(std::span<const std::string> /*words*/) {}
std::size_t most_build_helpers() { return 0; }
BuildHelper::BuildHelper(int /*device_index*/, std::span<const Program> /*programs*/) {}
BuildHelper::~BuildHelper() = default;
void BuildHelper::wait() { process_ = 0; }

#endif

}  // namespace ibl
