#include "device/driver_care.hpp"

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <thread>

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
std::filesystem::path pocl_cache() { return "%LOCALAPPDATA%\\pocl"; }
bool can_be_written(const std::filesystem::path& /*folder*/) { return true; }

#else

std::filesystem::path pocl_cache() {
    if (const auto folder = platform::environment_variable("POCL_CACHE_DIR")) return *folder;
    if (const auto folder = platform::environment_variable("XDG_CACHE_HOME")) return *folder + "/pocl/kcache";
    if (const auto folder = platform::environment_variable("HOME")) return *folder + "/.cache/pocl/kcache";
    return "/tmp/pocl/kcache";
}

bool can_be_written(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::path nearest = std::filesystem::absolute(folder, ignored);
    while (nearest.has_relative_path() && !std::filesystem::exists(std::filesystem::symlink_status(nearest, ignored)))
        nearest = nearest.parent_path();
    return std::filesystem::is_directory(nearest, ignored) && access(nearest.c_str(), R_OK | W_OK | X_OK) == 0;
}

namespace {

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

#endif

}  // namespace ibl
