#include "cli/console.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/platform.hpp"

namespace ibl::cli {
namespace {

constexpr int bar_cells = 30;
constexpr int bar_line_width = 64;

/// Unlike fmt::print it does not throw: a closed terminal must not cost a render.
bool put(std::FILE* stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

std::string as_clock_time(double seconds) {
    const auto whole = static_cast<long long>(std::ceil(seconds));
    if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

void Console::configure(bool quiet, bool json) {
    quiet_ = quiet;
    json_ = json;
}

void Console::say(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    if (!quiet_ && !json_) put_result(fmt::format("{}\n", line));
}

void Console::report(const Json& document) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    // A file's name need not be valid UTF-8.
    if (json_ && !reported_) put_result(document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    reported_ = true;
}

void Console::warn(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    put(stderr, fmt::format("warning: {}\n", message));
}

void Console::complain(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    put(stderr, fmt::format("error: {}\n", message));
}

void Console::fail(std::string_view message) {
    report({{"error", message}});
    complain(message);
}

void Console::progress(double share_done) {
    const std::scoped_lock lock(mutex_);
    if (!since_first_progress_) since_first_progress_.emplace();
    if (quiet_ || share_done <= 0 || since_drawn_.seconds() < 0.1 || !platform::standard_error_is_terminal()) return;
    since_drawn_.lap();
    const double seconds_left = since_first_progress_->seconds() * (1 - share_done) / share_done;
    const std::string filled(std::clamp(static_cast<int>(share_done * bar_cells), 0, bar_cells), '#');
    const std::string line = fmt::format("[{:.<{}}] {:3.0f} %  {} left", filled, bar_cells,
                                         std::floor(100 * share_done), as_clock_time(seconds_left));
    put(stderr, fmt::format("\r{:{}}", line, bar_line_width));
    bar_shown_ = true;
}

void Console::show(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (!json_) put_result(text);
}

void Console::put_result(std::string_view text) {
    if (put(stdout, text)) return;
    // Whoever closes standard output wants none of it, unless they also ask for JSON.
    if (errno != EBADF || json_) output_fault_.assign(errno, std::generic_category());
}

void Console::clear_bar() {
    if (bar_shown_) put(stderr, fmt::format("\r{:{}}\r", "", bar_line_width));
    bar_shown_ = false;
}

Observer Console::observer() {
    return {.warn = [this](const std::string& message) { warn(message); },
            .progress = [this](double share_done) { progress(share_done); },
            .cancelled = platform::interrupt_requested};
}

}  // namespace ibl::cli
