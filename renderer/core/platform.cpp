#include "core/platform.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "core/text.hpp"
#include "ibl/error.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// It needs windows.h first.
#include <shellapi.h>
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#endif

namespace ibl::platform {
namespace {

// The only globals: a signal handler can reach nothing else.
std::atomic<bool> is_polled = false;
std::atomic<bool> was_interrupted = false;

void on_interrupt(int /*signal*/) {
    if (!is_polled) std::_Exit(130);
    was_interrupted = true;
}

/// `below` the folder that an environment variable names.
std::optional<std::filesystem::path> folder_in(const char* variable, const char* below) {
    const auto base = environment_variable(variable);
    return base ? std::optional(path_from_utf8(*base) / below) : std::nullopt;
}

}  // namespace

bool file_names_ignore_case() {
#if defined(_WIN32) || defined(__APPLE__)
    return true;
#else
    return false;
#endif
}

bool interrupt_requested() {
    // A driver's compiler may have put in handlers of its own since the start.
    if (!is_polled.exchange(true)) handle_interrupts();
    return was_interrupted;
}

#ifdef _WIN32  // ------------------------------------------------------------------------------------------ Windows

namespace {

std::wstring wide_text(const char* text) { return path_from_utf8(text).native(); }

BOOL WINAPI on_console_event(DWORD event) {
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) return FALSE;
    on_interrupt(SIGINT);
    return TRUE;
}

}  // namespace

std::vector<std::string> utf8_arguments(int /*argc*/, char** /*argv*/) {
    SetConsoleOutputCP(CP_UTF8);
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> words;
    for (int i = 1; wide != nullptr && i < count; ++i) words.push_back(to_utf8(wide[i]));
    LocalFree(wide);
    return words;
}

void handle_interrupts() { SetConsoleCtrlHandler(on_console_event, TRUE); }

std::optional<std::string> environment_variable(const char* name) {
    const wchar_t* value = _wgetenv(wide_text(name).c_str());
    if (value == nullptr || *value == L'\0') return std::nullopt;
    return to_utf8(value);
}

std::optional<std::filesystem::path> cache_folder() { return folder_in("LOCALAPPDATA", "ibl-render\\cache"); }
std::optional<std::filesystem::path> data_folder() { return folder_in("LOCALAPPDATA", "ibl-render"); }

std::optional<std::filesystem::path> program_folder() {
    constexpr DWORD longest_path = 32768;
    std::wstring program(longest_path, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), longest_path));
    return program.empty() ? std::nullopt : std::optional(std::filesystem::path(program).parent_path());
}

std::string library_file_name(const std::string& name, int /*version*/) { return name + ".dll"; }

void* load_library(const std::filesystem::path& path) {
    // The flag lets a library find those that lie beside it, and needs a full path with backslashes.
    HMODULE library = path.has_parent_path() ? LoadLibraryExW(std::filesystem::absolute(path).make_preferred().c_str(),
                                                              nullptr, LOAD_WITH_ALTERED_SEARCH_PATH)
                                             : LoadLibraryW(path.c_str());
    if (library != nullptr) return library;
    const std::string cause = std::system_category().message(static_cast<int>(GetLastError()));
    throw InputError(to_utf8(path) + ": " + cause);
}

void* find_function(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

bool standard_error_is_terminal() { return _isatty(_fileno(stderr)) != 0; }

std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
    return _wfopen(path.c_str(), wide_text(mode).c_str());
}

bool flush_to_disk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

/// Windows removes no file that is open.
void lock_until_closed(std::FILE* /*file*/) {}
bool remove_unless_locked(const std::filesystem::path& path) { return DeleteFileW(path.c_str()) != 0; }
bool locks_last_through_renaming() { return false; }

std::string machine_name() { return environment_variable("COMPUTERNAME").value_or(""); }

void reserve_standard_streams() {
    int number = _open("NUL", _O_RDONLY);
    while (number >= 0 && number <= 2) number = _open("NUL", _O_RDONLY);
    if (number >= 0) _close(number);
}

void open_in_browser(const std::string& address) {
    ShellExecuteA(nullptr, "open", address.c_str(), nullptr, nullptr, SW_SHOWNORMAL);
}

long process_number() { return static_cast<long>(GetCurrentProcessId()); }
void call_before_fork(void (* /*prepare*/)()) {}

/// Windows gives large pages only to privileged programs.
void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

std::string opencl_driver_advice() {
    return "Install the current driver of your GPU's maker. To render on the CPU, install Intel's CPU Runtime for "
           "OpenCL Applications.";
}

#else  // ------------------------------------------------------------------------------------------ macOS and Linux

std::vector<std::string> utf8_arguments(int argc, char** argv) {
    if (argc < 1) return {};
    return {argv + 1, argv + argc};
}

void handle_interrupts() {
    struct sigaction action {};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
    action.sa_handler = SIG_IGN;
    for (const int signal : {SIGPIPE, SIGXFSZ}) sigaction(signal, &action, nullptr);
}

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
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

void lock_until_closed(std::FILE* file) {
    fcntl(fileno(file), F_SETFD, FD_CLOEXEC);  // or a program that restarts would hold the lock of its former self
    flock(fileno(file), LOCK_EX);
}

bool remove_unless_locked(const std::filesystem::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0) return false;
    const bool removed = flock(file, LOCK_SH | LOCK_NB) == 0 && unlink(path.c_str()) == 0;
    close(file);
    return removed;
}

bool locks_last_through_renaming() { return true; }

std::string machine_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

void reserve_standard_streams() {
    // `open` gives the lowest free number. LLVM aborts a program whose standard error has refused a write.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
    }
}

void open_in_browser(const std::string& address) {
#ifdef __APPLE__
    std::string opener = "open";
    char** const variables = *_NSGetEnviron();
#else
    // Without a desktop, it would start a browser in this very terminal.
    if (!environment_variable("DISPLAY") && !environment_variable("WAYLAND_DISPLAY")) return;
    std::string opener = "xdg-open";
    char** const variables = environ;
#endif
    std::string argument = address;
    const std::array<char*, 3> words{opener.data(), argument.data(), nullptr};
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_RDWR, 0);
    pid_t process = 0;
    posix_spawnp(&process, opener.c_str(), &silence, nullptr, words.data(), variables);
    posix_spawn_file_actions_destroy(&silence);
}

long process_number() { return getpid(); }
void call_before_fork(void (*prepare)()) { pthread_atfork(prepare, nullptr, nullptr); }

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

#ifdef __APPLE__  // ----------------------------------------------------------------------------------------- macOS

std::optional<std::filesystem::path> cache_folder() { return folder_in("HOME", "Library/Caches/ibl-render"); }

std::optional<std::filesystem::path> data_folder() {
    return folder_in("HOME", "Library/Application Support/ibl-render");
}

std::optional<std::filesystem::path> program_folder() {
    std::array<char, 4096> program{};
    auto size = static_cast<std::uint32_t>(program.size());
    if (_NSGetExecutablePath(program.data(), &size) != 0) return std::nullopt;
    return std::filesystem::path(program.data()).parent_path();
}

std::string library_file_name(const std::string& name, int version) {
    return "lib" + name + "." + std::to_string(version) + ".dylib";
}

std::string opencl_driver_advice() {
    return "macOS brings its own OpenCL, but a virtual machine may have no device for it.";
}

#else  // ---------------------------------------------------------------------------------------------------- Linux

std::optional<std::filesystem::path> cache_folder() {
    const auto chosen = folder_in("XDG_CACHE_HOME", "ibl-render");
    return chosen ? chosen : folder_in("HOME", ".cache/ibl-render");
}

std::optional<std::filesystem::path> data_folder() {
    const auto chosen = folder_in("XDG_DATA_HOME", "ibl-render");
    return chosen ? chosen : folder_in("HOME", ".local/share/ibl-render");
}

std::optional<std::filesystem::path> program_folder() {
    std::error_code error;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
    return error ? std::nullopt : std::optional(program.parent_path());
}

std::string library_file_name(const std::string& name, int version) {
    return "lib" + name + ".so." + std::to_string(version);
}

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

#endif
#endif

}  // namespace ibl::platform
