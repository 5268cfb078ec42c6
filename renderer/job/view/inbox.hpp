#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>

#include "job/view/wish.hpp"

namespace ibl::view {

/// What a server's threads hand to the one that renders.
class Inbox {
public:
    /// It replaces one that was not taken yet.
    void put(Wish wish);

    /// Has the rendering thread call `task`, and gives what that returns or throws.
    Json call(std::function<Json()> task);

    bool has_wish() const;
    bool has_tasks() const;
    std::optional<Wish> take_wish();
    void run_tasks();

    /// Until anything comes, at most.
    void wait(double seconds);

    /// Calls fail from then on.
    void close();

private:
    mutable std::mutex mutex_;
    std::condition_variable arrived_;
    std::optional<Wish> wish_;
    std::deque<std::packaged_task<Json()>> tasks_;
    bool is_closed_ = false;
};

}  // namespace ibl::view
