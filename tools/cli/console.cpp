#include "cli/console.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/platform.hpp"
#include "core/wording.hpp"
#include "device/driver_crash.hpp"

namespace ibl::cli {
namespace {

constexpr int bar_cells = 30;
constexpr int bar_line_width = 64;

/// Unlike fmt::print it does not throw: a closed terminal must not cost a render.
bool put(std::FILE* stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

/// Every name reaches the terminal through this. `starts_line` is shown what follows each newline, and tells the
/// text's own from those within a name.
template <class StartsLine>
std::string harmless(std::string_view text, const StartsLine& starts_line) {
    std::string lines;
    std::size_t start = 0;
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
        if (!starts_line(text.substr(end + 1))) continue;
        lines += escape_controls(text.substr(start, end - start)) + '\n';
        start = end + 1;
    }
    return std::move(lines) + escape_controls(text.substr(start)) + '\n';
}

/// A message's further lines are indented, or start with the `FILE:` that its first line has.
std::string for_people(std::string_view label, std::string_view message) {
    const std::string_view first_line = message.substr(0, message.find('\n'));
    return std::string(label) + harmless(message, [&](std::string_view rest) {
               const std::size_t colon = rest.find(':');
               return rest.starts_with("  ") || (colon != std::string_view::npos && colon > 0 &&
                                                 first_line.find(rest.substr(0, colon + 1)) != std::string_view::npos);
           });
}

std::string for_programs(std::string_view json) {
    return harmless(json, [](std::string_view) { return true; });
}

/// A file's name need not be valid UTF-8.
std::string json_text(const Json& document) { return document.dump(2, ' ', false, Json::error_handler_t::replace); }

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
    if (!quiet_ && !json_) put_result(for_people("", line));
}

void Console::report(const Json& document) { report_text(json_text(document)); }

void Console::report_text(std::string_view json) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    if (json_ && !reported_) put_result(for_programs(json));
    reported_ = true;
}

void Console::print_json(std::string_view json) {
    json_ = true;
    report_text(json);
}

void Console::report_event(const Json& document) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    if (json_) put_result(for_programs(document.dump(-1, ' ', false, Json::error_handler_t::replace)));
    reported_ = true;
}

void Console::note(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    if (!quiet_) put(stderr, for_people("", message));
}

void Console::warn(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    put(stderr, for_people("warning: ", message));
}

void Console::complain(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    clear_bar();
    put(stderr, for_people("error: ", message));
}

void Console::fail(std::string_view message) {
    report({{"error", message}});
    complain(message);
}

void Console::survive_driver_crashes(const std::vector<std::string>& words, int status) const {
    const auto say = [json = json_](const std::string& message) {
        return LastWords{json ? for_programs(json_text({{"error", message}})) : "", for_people("error: ", message)};
    };
    ibl::survive_driver_crashes(words, say, status);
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
            .cancelled = platform::interrupt_requested,
            .building = [this](const std::string& message) { note(message); }};
}

}  // namespace ibl::cli
