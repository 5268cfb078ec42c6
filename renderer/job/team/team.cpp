#include "job/team/team.hpp"

#include <algorithm>
#include <future>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/parallel.hpp"

namespace ibl {

Team::Team(Engine& lead, std::size_t tasks, const Observer& observer)
    : observer_(observer), shares_done_(tasks), working_(lead.team()), waiting_(tasks) {
    std::iota(waiting_.begin(), waiting_.end(), std::size_t{0});
}

void Team::run(const std::function<void(Engine&)>& work) {
    const std::vector<Engine*> all = working_;
    std::vector<std::future<void>> others;
    for (Engine* member : std::span(all).subspan(1))
        others.push_back(std::async(thread_if_possible, [&, member] { run_member(*member, work); }));
    run_member(*all.front(), work);
    for (std::future<void>& other : others) other.get();
    if (fault_) std::rethrow_exception(fault_);
}

void Team::run_member(Engine& member, const std::function<void(Engine&)>& work) {
    std::exception_ptr fault;
    try {
        work(member);
    } catch (const DeviceError& error) {
        if (lets_go(member)) {
            observer().warn(fmt::format("a device has failed, and the others take over its work: {}", error.what()));
        } else {
            fault = std::current_exception();
        }
    } catch (...) {
        fault = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    if (!fault_) fault_ = fault;
    for (const auto& [task, owner] : owners_) {
        if (owner == &member) waiting_.push_front(task);
    }
    std::erase_if(owners_, [&](const auto& entry) { return entry.second == &member; });
    changed_.notify_all();
}

bool Team::lets_go(const Engine& member) {
    const std::scoped_lock lock(mutex_);
    if (working_.size() > 1) std::erase(working_, &member);
    return std::ranges::count(working_, &member) == 0;
}

std::size_t Team::deal(const Engine& member) {
    const std::size_t task = waiting_.front();
    waiting_.pop_front();
    owners_[task] = &member;
    return task;
}

std::optional<std::size_t> Team::take(const Engine& member) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return fault_ || !waiting_.empty() || owners_.empty(); });
    return fault_ || waiting_.empty() ? std::nullopt : std::optional(deal(member));
}

std::optional<std::size_t> Team::take_ahead(const Engine& member) {
    const std::scoped_lock lock(mutex_);
    return fault_ || waiting_.size() <= 2 * (working_.size() - 1) ? std::nullopt : std::optional(deal(member));
}

void Team::finish(std::size_t task) {
    const std::scoped_lock lock(mutex_);
    owners_.erase(task);
    changed_.notify_all();
}

void Team::alone(const std::function<void()>& call) {
    const std::scoped_lock lock(observing_);
    call();
}

Observer Team::observer() {
    const auto cancelled = [this] {
        bool is_cancelled = false;
        alone([&] { is_cancelled = observer_.cancelled(); });
        const std::scoped_lock lock(mutex_);
        return is_cancelled || fault_;
    };
    return {.warn = [this](const std::string& message) { alone([&] { observer_.warn(message); }); },
            .cancelled = cancelled,
            .building = [this](const std::string& message) { alone([&] { observer_.building(message); }); }};
}

Observer Team::observer_for(std::size_t task) {
    Observer own = observer();
    own.progress = [this, task](double share) {
        alone([&] {
            all_done_ += share - std::exchange(shares_done_[task], share);
            observer_.progress(std::min(all_done_ / static_cast<double>(shares_done_.size()), 1.0));
        });
    };
    return own;
}

}  // namespace ibl
