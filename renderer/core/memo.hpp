#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace ibl {

using Owners = std::vector<std::weak_ptr<const void>>;

/// Keeps what was found out about data that never changes for as long as that data lives, so that the next scene with
/// the same model need not look again. Any thread may ask.
template <class Key, class Value>
class Memo {
public:
    /// `key` may hold the addresses of `owners`.
    template <class Make>
    std::shared_ptr<const Value> get(const Key& key, const Owners& owners, const Make& make) {
        const std::scoped_lock lock(mutex_);
        if (entries_.size() > 2 * alive_) {
            std::erase_if(entries_, [](const auto& entry) { return entry.second.is_stale(); });
            alive_ = entries_.size();
        }
        Entry& entry = entries_[key];
        if (entry.is_stale()) entry = {owners, std::make_shared<const Value>(make())};
        return entry.value;
    }

private:
    struct Entry {
        Owners owners;
        std::shared_ptr<const Value> value;

        bool is_stale() const {
            return !value || std::ranges::any_of(owners, [](const auto& one) { return one.expired(); });
        }
    };

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
    std::size_t alive_ = 0;  ///< when they were last counted
};

/// The same for large things, which it does not keep alive: they are made again once nobody holds them. That `make`
/// gave null is remembered for good.
template <class Key, class Value>
class WeakMemo {
public:
    template <class Make>
    std::shared_ptr<const Value> get(const Key& key, const Owners& owners, const Make& make) {
        const auto held = slots_.get(key, owners, [] { return std::make_unique<Slot>(); });
        Slot& slot = **held;
        const std::scoped_lock lock(slot.mutex);
        std::shared_ptr<const Value> value = slot.value.lock();
        if (value || slot.is_null) return value;
        slot.value = value = make();
        slot.is_null = !value;
        return value;
    }

private:
    struct Slot {
        std::mutex mutex;
        std::weak_ptr<const Value> value;
        bool is_null = false;
    };

    Memo<Key, std::unique_ptr<Slot>> slots_;
};

}  // namespace ibl
