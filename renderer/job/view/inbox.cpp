#include "job/view/inbox.hpp"

#include <utility>

#include "ibl/error.hpp"

namespace ibl::view {

void Inbox::put(Wish wish) {
    const std::scoped_lock lock(mutex_);
    wish_ = std::move(wish);
    arrived_.notify_one();
}

Json Inbox::call(std::function<Json()> task) {
    std::future<Json> result;
    {
        const std::scoped_lock lock(mutex_);
        if (is_closed_) throw Interrupted("the viewer has ended");
        result = tasks_.emplace_back(std::move(task)).get_future();
        arrived_.notify_one();
    }
    return result.get();
}

bool Inbox::has_wish() const {
    const std::scoped_lock lock(mutex_);
    return wish_.has_value();
}

bool Inbox::has_tasks() const {
    const std::scoped_lock lock(mutex_);
    return !tasks_.empty();
}

std::optional<Wish> Inbox::take_wish() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(wish_, std::nullopt);
}

void Inbox::run_tasks() {
    std::unique_lock lock(mutex_);
    // A task may be about the edits of a wish that came before it.
    if (wish_) return;
    auto tasks = std::exchange(tasks_, {});
    lock.unlock();
    for (auto& task : tasks) task();
}

void Inbox::wait(double seconds) {
    std::unique_lock lock(mutex_);
    arrived_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return wish_ || !tasks_.empty(); });
}

void Inbox::close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    tasks_.clear();
}

}  // namespace ibl::view
