#include "core/platform.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ibl::platform {
namespace {

// The only globals: a signal handler can reach nothing else.
std::atomic<bool> is_polled = false;
std::atomic<bool> was_interrupted = false;

void on_interrupt(int /*signal*/) {
    if (!is_polled) std::_Exit(130);
    was_interrupted = true;
}

}  // namespace

void handle_interrupts() {
    struct sigaction action {};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
    action.sa_handler = SIG_IGN;
    for (const int signal : {SIGPIPE, SIGXFSZ}) sigaction(signal, &action, nullptr);
}

bool interrupt_requested() {
    // A driver's compiler may have put in handlers of its own since the start.
    if (!is_polled.exchange(true)) handle_interrupts();
    return was_interrupted;
}

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

std::optional<std::filesystem::path> cache_folder() {
    if (const auto base = environment_variable("XDG_CACHE_HOME")) return path_from_utf8(*base) / "ibl-render";
    if (const auto home = environment_variable("HOME")) return path_from_utf8(*home) / ".cache" / "ibl-render";
    return std::nullopt;
}

std::optional<std::filesystem::path> program_folder() {
    std::error_code error;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
    return error ? std::nullopt : std::optional(program.parent_path());
}

std::string library_file_name(const std::string& name, int version) {
    return "lib" + name + ".so." + std::to_string(version);
}

void* load_library(const std::filesystem::path& path) {
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw InputError(dlerror());
    return library;
}

void* find_function(void* library, const char* name) { return dlsym(library, name); }

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::FILE* open_file(const std::filesystem::path& path, const char* mode) { return std::fopen(path.c_str(), mode); }

bool flush_to_disk(std::FILE* file) {
    // EINVAL: this file system has nothing to synchronise.
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

void prefer_huge_pages(void* memory, std::size_t bytes) { madvise(memory, bytes, MADV_HUGEPAGE); }

std::string opencl_driver_advice() {
    const auto has = [](const char* path) {
        std::error_code ignored;
        return std::filesystem::exists(path, ignored);
    };
    std::string command = "install your distribution's PoCL package";
    if (has("/etc/debian_version")) command = "run `sudo apt-get install pocl-opencl-icd`";
    if (has("/etc/fedora-release")) command = "run `sudo dnf install pocl`";
    if (has("/etc/arch-release")) command = "run `sudo pacman -S pocl`";
    return "To render on the CPU, " + command + ". For a GPU, install its maker's driver with OpenCL support.";
}

}  // namespace ibl::platform
