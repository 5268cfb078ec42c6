#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "ibl/error.hpp"
#include "job/engine.hpp"

namespace ibl {

/// Deals numbered tasks to the devices of an engine's team, each on its own thread.
class Team {
public:
    /// `observer` must outlive it.
    Team(Engine& lead, std::size_t tasks, const Observer& observer);

    /// Calls `work` for each member, and waits for all. A member that throws a DeviceError leaves its tasks to the
    /// others, unless it is the last. Anything else stops them all, and is thrown from here.
    void run(const std::function<void(Engine& member)>& work);

    /// A task is its member's until `finish`. `take` waits while another's might come back; `take_ahead` gives nothing
    /// that would leave another member idle.
    std::optional<std::size_t> take(const Engine& member);
    std::optional<std::size_t> take_ahead(const Engine& member);
    void finish(std::size_t task);

    /// Whether a member that has failed may leave. If so, it must throw its DeviceError.
    bool lets_go(const Engine& member);

    /// The caller's, for one task: for one thread at a time, and with the progress of the whole.
    Observer observer_for(std::size_t task);
    Observer observer();

    /// Runs `call` while no other thread calls the observer.
    void alone(const std::function<void()>& call);

    /// Those that have not failed.
    const std::vector<Engine*>& members() const { return working_; }

private:
    void run_member(Engine& member, const std::function<void(Engine&)>& work);
    std::size_t deal(const Engine& member);

    const Observer& observer_;
    std::recursive_mutex observing_;
    std::vector<double> shares_done_;
    double all_done_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Engine*> working_;
    std::deque<std::size_t> waiting_;
    std::map<std::size_t, const Engine*> owners_;
    std::exception_ptr fault_;
};

}  // namespace ibl
