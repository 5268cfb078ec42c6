#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <tuple>

namespace ibl {

/// PoCL's CPU devices share one list of loaded kernels, which gets a new entry whenever a kernel has more items than
/// ever before. Version 3.1 aborts if another device is running that kernel just then. So such launches take turns.
class PoclTurns {
public:
    /// A program, the name of a kernel in it, and a group size.
    using Key = std::tuple<const void*, std::string, std::size_t>;

    PoclTurns();
    ~PoclTurns();
    PoclTurns(const PoclTurns&) = delete;
    PoclTurns& operator=(const PoclTurns&) = delete;

    /// Whether the process has opened more than one such device.
    static bool are_needed();

    /// `launch` must wait for the kernel to end.
    void take(const Key& kernel, std::size_t items, const std::function<void()>& launch);

private:
    std::map<Key, std::size_t> most_items_;
};

}  // namespace ibl
