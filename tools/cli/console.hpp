#pragma once

#include <mutex>
#include <optional>
#include <string_view>
#include <system_error>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "core/stopwatch.hpp"
#include "ibl/observer.hpp"

namespace ibl::cli {

using Json = nlohmann::ordered_json;

/// All printing. Results go to standard output; progress, warnings and errors go to standard error. Any thread may
/// call it.
class Console {
public:
    /// `quiet` leaves only errors, warnings and the JSON document; `json` replaces the results by that document.
    void configure(bool quiet, bool json);

    bool wants_json() const { return json_; }

    /// A line of the result, for people.
    void say(std::string_view line);
    /// Whole lines of our own, which `quiet` does not hold back.
    void show(std::string_view text);
    /// The result for programs.
    void report(const Json& document);
    void report_text(std::string_view json);
    /// A result that is JSON for people too.
    void print_json(std::string_view json);
    /// One of many results for programs, on a line of its own.
    void report_event(const Json& document);
    /// Says why the user has to wait.
    void note(std::string_view message);
    void warn(std::string_view message);
    /// An error after which the program goes on.
    void complain(std::string_view message);
    /// The error that ends the program.
    void fail(std::string_view message);
    /// After such a crash the command starts anew with `words`, or else fails with `status`.
    void survive_driver_crashes(const std::vector<std::string>& words, int status) const;
    void progress(double share_done);

    Observer observer();

    /// Why a result did not reach standard output, if one did not.
    std::error_code output_fault() const { return output_fault_; }

private:
    void clear_bar();
    void put_result(std::string_view text);

    std::mutex mutex_;
    bool quiet_ = false;
    bool json_ = false;
    bool reported_ = false;
    std::error_code output_fault_;
    std::optional<Stopwatch> since_first_progress_;
    Stopwatch since_drawn_;
    bool bar_shown_ = false;
};

}  // namespace ibl::cli
