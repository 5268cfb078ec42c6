#include "core/child_process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <limits>
#include <mutex>
#include <system_error>

#include "core/stopwatch.hpp"
#include "core/text.hpp"

#ifdef _WIN32
#include <process.h>
#else
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace ibl {
namespace {

using Ending = ChildOutcome::Ending;

ChildOutcome outcome_of(const std::function<std::string()>& work) try {
    return {Ending::done, work()};
} catch (const std::bad_alloc&) {
    return {Ending::failed, "it asks for more memory than a file of its size can need"};
} catch (const std::exception& error) {
    return {Ending::failed, error.what()};
}

}  // namespace

#ifdef _WIN32

ChildOutcome run_apart(const std::function<std::string()>& work, double /*seconds*/, std::uint64_t /*bytes*/) {
    return outcome_of(work);
}

ChildOutcome run_program(std::vector<std::string> words) {
    // No name of a file holds a quote there.
    std::vector<std::wstring> quoted;
    for (const std::string& word : words) quoted.push_back(L'"' + path_from_utf8(word).native() + L'"');
    std::vector<const wchar_t*> arguments;
    for (const std::wstring& word : quoted) arguments.push_back(word.c_str());
    arguments.push_back(nullptr);
    const auto status = _wspawnvp(_P_WAIT, path_from_utf8(words.front()).c_str(), arguments.data());
    return {status == 0 ? Ending::done : status < 0 ? Ending::not_started : Ending::failed, ""};
}

#else

namespace {

constexpr int not_found_status = 127;

void write_all(int file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(file, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) _exit(1);
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

/// False if the time ran out first.
bool read_to_end(int file, double seconds, std::string& output) {
    const Stopwatch watch;
    std::array<char, 1 << 16> buffer{};
    while (watch.seconds() < seconds) {
        pollfd waiting{file, POLLIN, 0};
        if (poll(&waiting, 1, 100) <= 0) continue;
        const ssize_t count = read(file, buffer.data(), buffer.size());
        if (count == 0 || (count < 0 && errno != EINTR)) return true;
        if (count > 0) output.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return false;
}

/// `child` receives the file to write its output to, and gives its exit status.
ChildOutcome forked(const std::function<int(int output)>& child, double seconds) {
    // Another thread's child would keep this one's pipe open, if it were made meanwhile.
    static std::mutex forking;
    std::unique_lock lock(forking);
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) return {Ending::not_started, std::generic_category().message(errno)};
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    const pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
        // The parent's handlers would take a crash here for one of the driver.
        for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGINT, SIGTERM, SIGPIPE, SIGXCPU})
            std::signal(signal, SIG_DFL);
        const int nothing = open("/dev/null", O_RDWR);
        for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
        _exit(child(ends[1]));
    }
    ChildOutcome outcome;
    if (process < 0) outcome = {Ending::not_started, std::generic_category().message(errno)};
    close(ends[1]);
    lock.unlock();
    const bool has_ended = process < 0 || read_to_end(ends[0], seconds, outcome.output);
    close(ends[0]);
    if (process < 0) return outcome;
    if (!has_ended) kill(process, SIGKILL);
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    if (!has_ended || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)) return {Ending::timed_out, ""};
    if (WIFSIGNALED(status)) return {Ending::crashed, ""};
    if (WEXITSTATUS(status) != 0)
        outcome.ending = WEXITSTATUS(status) == not_found_status ? Ending::not_started : Ending::failed;
    return outcome;
}

void lower_limit(decltype(RLIMIT_AS) resource, std::uint64_t most) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, most);
    setrlimit(resource, &limit);
}

}  // namespace

ChildOutcome run_apart(const std::function<std::string()>& work, double seconds, std::uint64_t bytes) {
    std::uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const auto child = [&](int output) {
        lower_limit(RLIMIT_CORE, 0);
        lower_limit(RLIMIT_CPU, static_cast<std::uint64_t>(seconds));  // this holds even if the parent is killed
        if (pages > 0) lower_limit(RLIMIT_AS, pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) + bytes);
        const ChildOutcome outcome = outcome_of(work);
        write_all(output, outcome.output);
        return outcome.ending == Ending::done ? 0 : 1;
    };
    constexpr double of_busy_machine = 6;
    return forked(child, of_busy_machine * seconds);
}

ChildOutcome run_program(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    const auto child = [&](int output) {
        for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(output, stream);
        execvp(arguments.front(), arguments.data());
        return not_found_status;
    };
    return forked(child, std::numeric_limits<double>::infinity());
}

#endif

}  // namespace ibl
