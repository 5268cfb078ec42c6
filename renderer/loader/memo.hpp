#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace ibl::loader {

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

}  // namespace ibl::loader
