#pragma once

#include <mutex>
#include <optional>
#include <string_view>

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
    /// The result for programs.
    void report(const Json& document);
    void warn(std::string_view message);
    /// An error after which the program goes on.
    void complain(std::string_view message);
    /// The error that ends the program.
    void fail(std::string_view message);
    void progress(double share_done);

    Observer observer();

private:
    void clear_bar();

    std::mutex mutex_;
    bool quiet_ = false;
    bool json_ = false;
    bool reported_ = false;
    std::optional<Stopwatch> since_first_progress_;
    Stopwatch since_drawn_;
    bool bar_shown_ = false;
};

}  // namespace ibl::cli
