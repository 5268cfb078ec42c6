#include "device/driver_crash.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere
#endif

namespace ibl {
namespace {

thread_local const CrashPlan::Steps* current_plan = nullptr;

}  // namespace

CrashPlan::CrashPlan(Steps steps) : steps_(std::move(steps)), outer_(std::exchange(current_plan, &steps_)) {}
CrashPlan::~CrashPlan() { current_plan = outer_; }

#ifdef _WIN32

struct DriverAtWork::Response {};
void watch_for_driver_crashes() {}
void survive_driver_crashes(std::vector<std::string> /*words*/, std::function<LastWords(const std::string&)> /*say*/,
                            int /*status*/) {}
DriverAtWork::DriverAtWork(DriverTask /*task*/, const DeviceInfo* /*device*/) {}
DriverAtWork::~DriverAtWork() = default;

#else

namespace {

constexpr std::array crash_signals{SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGTRAP};

struct {
    bool is_on = false;
    std::vector<std::string> command;
    std::function<LastWords(const std::string&)> say;
    int status = 0;  ///< 0 in a library
} crash_watch;

}  // namespace

/// Holds only what a signal handler can use as it is.
struct DriverAtWork::Response {
    LastWords words;
    std::string file;
    std::string content;
    std::string note_assignment;
    std::vector<char*> command;  ///< empty if there is no restart
    std::vector<char*> environment;
    std::array<struct sigaction, crash_signals.size()> usual_actions{};
};

namespace {

std::atomic<const DriverAtWork::Response*> current_response = nullptr;

void write_all(int file, const std::string& text) {
    [[maybe_unused]] const auto written = write(file, text.data(), text.size());
}

/// Returns only in a library.
void respond(const DriverAtWork::Response& response) {
    if (const int file = open(response.file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666); file >= 0) {
        write_all(file, response.content);
        close(file);
    }
    if (!response.command.empty()) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        execve(response.command.front(), response.command.data(), response.environment.data());
    }
    write_all(STDOUT_FILENO, response.words.to_output);
    write_all(STDERR_FILENO, response.words.to_error);
    if (crash_watch.status != 0) std::_Exit(crash_watch.status);
}

void on_driver_crash(int signal) {
    struct sigaction usual {};
    if (const DriverAtWork::Response* response = current_response) {
        respond(*response);
        for (std::size_t i = 0; i < crash_signals.size(); ++i) {
            if (crash_signals[i] == signal) usual = response->usual_actions[i];
        }
    }
    sigaction(signal, &usual, nullptr);
    std::ignore = raise(signal);
}

/// LLVM ends the process with `exit` on some of its faults.
void on_exit_from_driver() {
    if (const DriverAtWork::Response* response = current_response) respond(*response);
}

void prepare_restart(DriverAtWork::Response& response, const std::string& note) {
    const std::string assigns_note = fmt::format("{}=", restart_note_variable);
    response.note_assignment = assigns_note + note;
    for (std::string& word : crash_watch.command) response.command.push_back(word.data());
    response.command.push_back(nullptr);
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (!std::string_view(*variable).starts_with(assigns_note)) response.environment.push_back(*variable);
    }
    response.environment.insert(response.environment.end(), {response.note_assignment.data(), nullptr});
}

}  // namespace

void watch_for_driver_crashes() { crash_watch.is_on = true; }

void survive_driver_crashes(std::vector<std::string> words, std::function<LastWords(const std::string&)> say,
                            int status) {
    std::error_code cannot_restart;
    words.insert(words.begin(), std::filesystem::read_symlink("/proc/self/exe", cannot_restart).string());
    crash_watch = {true, std::move(words), std::move(say), status};
    std::ignore = std::atexit(on_exit_from_driver);
    // A compiler may crash by using up the stack.
    static std::array<std::byte, 1 << 16> spare_stack;
    stack_t stack{};
    stack.ss_sp = spare_stack.data();
    stack.ss_size = spare_stack.size();
    sigaltstack(&stack, nullptr);
}

DriverAtWork::DriverAtWork(DriverTask task, const DeviceInfo* device) {
    if (!crash_watch.is_on) return;
    response_ = std::make_unique<Response>();
    const DriverFault fault = likely_fault(task, device);
    std::string message =
        fmt::format("the OpenCL driver crashed {}. {}",
                    task == DriverTask::start ? "as it started" : "while preparing kernels", fault.advice);
    if (fault.lies_in_compiler && current_plan != nullptr) {
        message += current_plan->advice;
        if (const auto& file = current_plan->file) {
            std::error_code left_unremembered;
            std::filesystem::create_directories(file->parent_path(), left_unremembered);
            response_->file = file->string();
            response_->content = current_plan->content;
        }
        if (const auto& note = current_plan->restart_note; note && crash_watch.status != 0)
            prepare_restart(*response_, *note);
    }
    response_->words = crash_watch.say ? crash_watch.say(message) : LastWords{"", "ibl-render: " + message + '\n'};
    // A process has one set of handlers, so while several threads are in drivers, the first is watched.
    if (const Response* none = nullptr; !current_response.compare_exchange_strong(none, response_.get())) {
        response_.reset();
        return;
    }
    struct sigaction action {};
    action.sa_handler = on_driver_crash;
    action.sa_flags = SA_ONSTACK;
    for (std::size_t i = 0; i < crash_signals.size(); ++i)
        sigaction(crash_signals[i], &action, &response_->usual_actions[i]);
}

DriverAtWork::~DriverAtWork() {
    if (!response_) return;
    for (std::size_t i = 0; i < crash_signals.size(); ++i) {
        // A driver that has put in a handler of its own may rely on it.
        struct sigaction current {};
        sigaction(crash_signals[i], nullptr, &current);
        if (current.sa_handler == on_driver_crash) sigaction(crash_signals[i], &response_->usual_actions[i], nullptr);
    }
    current_response = nullptr;
}

#endif

}  // namespace ibl
