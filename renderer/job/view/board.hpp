#pragma once

#include <condition_variable>
#include <mutex>

#include "ibl/viewport.hpp"
#include "job/view/json.hpp"

namespace ibl::view {

/// The latest state and picture, which one thread posts and any others wait for.
class Board {
public:
    /// Its keys replace those of the state.
    void post(const Json& changes, std::string png = {});

    /// Nobody waits from then on.
    void close();

    ViewportNews news(std::uint64_t after, double seconds);

private:
    std::mutex mutex_;
    std::condition_variable posted_;
    Json state_ = Json::object();
    std::string png_;
    std::uint64_t serial_ = 0;
    std::uint64_t serial_of_png_ = 0;
    bool is_closed_ = false;
};

}  // namespace ibl::view
