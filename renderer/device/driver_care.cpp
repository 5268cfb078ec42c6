#include "device/driver_care.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "core/memory.hpp"
#include "core/platform.hpp"
#include "ibl/error.hpp"

#ifndef _WIN32
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace ibl {
namespace {

std::atomic<long> owner_of_drivers = 0;

}  // namespace

bool drivers_are_inherited() { return owner_of_drivers != 0 && owner_of_drivers != platform::process_number(); }

void claim_drivers() {
    if (drivers_are_inherited())
        throw DeviceError(
            "OpenCL does not survive a fork, and this process was forked after its parent had started a driver. Start "
            "workers afresh (in Python, with multiprocessing's \"spawn\" method), or fork before the first Renderer");
    owner_of_drivers = platform::process_number();
}

#ifdef _WIN32

void give_driver_a_cache() {}
void have_driver_compile_once() {}
void require_room_for_driver() {}
void require_room_for_driver_threads() {}
std::string no_device_advice() { return platform::opencl_driver_advice(); }
std::string failed_build_advice() { return "Update the driver, or choose another with --device"; }
void report_driver_crashes(std::string /*to_output*/, std::string /*to_error*/, int /*status*/) {}
DriverAtWork::DriverAtWork() = default;
DriverAtWork::~DriverAtWork() = default;

#else

namespace {

constexpr std::array crash_signals{SIGABRT, SIGSEGV, SIGBUS, SIGILL};

/// A global, since a signal handler can reach nothing else.
struct {
    std::string to_output;
    std::string to_error;
    int status = 0;
    std::array<struct sigaction, crash_signals.size()> usual_actions{};
} crash_report;

void on_driver_crash(int /*signal*/) {
    [[maybe_unused]] auto written = write(STDOUT_FILENO, crash_report.to_output.data(), crash_report.to_output.size());
    written = write(STDERR_FILENO, crash_report.to_error.data(), crash_report.to_error.size());
    std::_Exit(crash_report.status);
}

std::filesystem::path pocl_cache() {
    if (const auto folder = platform::environment_variable("POCL_CACHE_DIR")) return *folder;
    if (const auto folder = platform::environment_variable("XDG_CACHE_HOME")) return *folder + "/pocl/kcache";
    if (const auto folder = platform::environment_variable("HOME")) return *folder + "/.cache/pocl/kcache";
    return "/tmp/pocl/kcache";
}

/// Or be made. It makes nothing itself, as PoCL may not be installed.
bool can_be_written(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::path nearest = std::filesystem::absolute(folder, ignored);
    while (nearest.has_relative_path() && !std::filesystem::exists(std::filesystem::symlink_status(nearest, ignored)))
        nearest = nearest.parent_path();
    return std::filesystem::is_directory(nearest, ignored) && access(nearest.c_str(), R_OK | W_OK | X_OK) == 0;
}

/// Stacks are mostly never touched, so what counts is whether they can be mapped.
bool can_map_driver_stacks() {
    const auto chosen = platform::environment_variable("POCL_MAX_PTHREAD_COUNT");
    const std::size_t threads =
        chosen ? std::strtoul(chosen->c_str(), nullptr, 10) : std::thread::hardware_concurrency();
    pthread_attr_t usual;
    std::size_t stack = 0;
    pthread_attr_init(&usual);
    pthread_attr_getstacksize(&usual, &stack);
    pthread_attr_destroy(&usual);
    const std::size_t bytes = threads * stack + (32 << 20);
    void* room = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}

}  // namespace

void give_driver_a_cache() {
    // PoCL takes an empty name for a folder.
    if (!platform::environment_variable("POCL_CACHE_DIR")) unsetenv("POCL_CACHE_DIR");
    if (can_be_written(pocl_cache())) return;
    const std::string folder =
        fmt::format("{}/ibl-render-pocl-{}", platform::environment_variable("TMPDIR").value_or("/tmp"), geteuid());
    mkdir(folder.c_str(), S_IRWXU);
    // It will hold code that is run, so it must be this user's alone.
    if (struct stat facts{}; lstat(folder.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode) &&
                             facts.st_uid == geteuid() && (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0)
        setenv("POCL_CACHE_DIR", folder.c_str(), 1);
}

void have_driver_compile_once() { setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0); }

void require_room_for_driver() {
    static const bool has_room = memory_left() >= std::uint64_t{128} << 20;
    if (!has_room) throw DeviceError(not_enough_memory("an OpenCL driver"));
}

void require_room_for_driver_threads() {
    static const bool has_room = !memory_cap_advice() || can_map_driver_stacks();
    if (!has_room) throw DeviceError(not_enough_memory("the threads of an OpenCL driver"));
}

std::string no_device_advice() {
    constexpr std::uint64_t ample = 1 << 30;
    if (const auto cap = memory_cap_advice(); cap && memory_left() < ample)
        return fmt::format("A driver needs several hundred MiB to start, and {}.", *cap);
    if (can_be_written(pocl_cache())) return platform::opencl_driver_advice();
    return fmt::format(
        "PoCL lists none while its cache, {}, cannot be written: set POCL_CACHE_DIR to a folder that can.",
        pocl_cache().string());
}

std::string failed_build_advice() {
    const auto cap = memory_cap_advice();
    return fmt::format("{}ts cache may be damaged or on a full disk: for PoCL, delete {} or set POCL_CACHE_DIR",
                       cap ? fmt::format("It may lack memory; {}. Or i", *cap) : "I", pocl_cache().string());
}

void report_driver_crashes(std::string to_output, std::string to_error, int status) {
    crash_report = {std::move(to_output), std::move(to_error), status};
}

DriverAtWork::DriverAtWork() {
    if (crash_report.status == 0) return;
    struct sigaction action {};
    action.sa_handler = on_driver_crash;
    for (std::size_t i = 0; i < crash_signals.size(); ++i)
        sigaction(crash_signals[i], &action, &crash_report.usual_actions[i]);
}

DriverAtWork::~DriverAtWork() {
    if (crash_report.status == 0) return;
    for (std::size_t i = 0; i < crash_signals.size(); ++i) {
        // A driver that has put in a handler of its own may rely on it.
        struct sigaction current {};
        sigaction(crash_signals[i], nullptr, &current);
        if (current.sa_handler == on_driver_crash) sigaction(crash_signals[i], &crash_report.usual_actions[i], nullptr);
    }
}

#endif

}  // namespace ibl
