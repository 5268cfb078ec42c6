#include "core/memory.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <sstream>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"

#ifdef __linux__
#include <malloc.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>
#endif

namespace ibl {
namespace {

struct MemoryCap {
    std::string_view name;  ///< empty for the machine's own memory
    std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t used = 0;

    std::uint64_t left() const { return limit - std::min(used, limit); }
};

MemoryCap tightest_cap() {
    MemoryCap tightest;
#ifdef __linux__
    const auto consider = [&](const MemoryCap& cap) {
        if (cap.left() < tightest.left()) tightest = cap;
    };
    const auto page_bytes = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::uint64_t of_files = 0;
    std::uint64_t unused = 0;
    std::uint64_t data = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files >> unused >> unused >> data;
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) == 0) consider({"`ulimit -v`", limit.rlim_cur, mapped * page_bytes});
    if (getrlimit(RLIMIT_DATA, &limit) == 0) consider({"`ulimit -d`", limit.rlim_cur, data * page_bytes});

    struct sysinfo machine {};
    if (sysinfo(&machine) != 0) return tightest;
    // Pages of files can be dropped, and swap is room too.
    const std::uint64_t held = (resident - of_files) * page_bytes;
    const std::uint64_t swap = std::uint64_t{machine.freeswap} * machine.mem_unit;
    consider({"", std::uint64_t{machine.totalram} * machine.mem_unit + swap, held});
    static const std::optional<std::uint64_t> of_group = [] {
        std::string membership;
        std::getline(std::ifstream("/proc/self/cgroup"), membership, '\0');
        return control_group_limit(membership, "/sys/fs/cgroup");
    }();
    if (of_group) consider({"the container or job (its cgroup)", *of_group + swap, held});
#endif
    return tightest;
}

}  // namespace

std::uint64_t memory_left() { return tightest_cap().left(); }

bool fits_in_memory(std::uint64_t bytes) {
    constexpr std::uint64_t small = 1 << 20;
    constexpr std::uint64_t for_small_requests = 16 << 20;
    return bytes < small || bytes + for_small_requests <= memory_left();
}

void require_memory(std::uint64_t bytes, std::string_view purpose) {
    if (fits_in_memory(bytes)) return;
    throw InputError(not_enough_memory(fmt::format("{} ({} MiB more)", purpose, bytes >> 20)));
}

std::optional<std::string> memory_cap_advice() {
    const MemoryCap cap = tightest_cap();
    if (cap.name.empty()) return std::nullopt;
    return fmt::format("{} allows {} MiB of memory: raise that limit", cap.name, cap.limit >> 20);
}

bool tells_of_lack_of_memory(std::string_view message) {
    const std::string text = lower_case(message);
    return std::ranges::any_of(std::array{"bad_alloc", "out of memory", "not enough memory", "insufficient memory",
                                          "no space for", "to allocate", "cannot allocate"},
                               [&](const char* words) { return text.find(words) != std::string::npos; });
}

std::string not_enough_memory(std::string_view purpose) {
    const std::optional<std::string> advice = memory_cap_advice();
    return fmt::format("there is not enough memory for {}{}", purpose, advice ? "; " + *advice : "");
}

std::optional<std::uint64_t> control_group_limit(const std::string& membership, const std::filesystem::path& mount) {
    std::optional<std::uint64_t> least;
    std::istringstream lines(membership);
    for (std::string number, controllers, group;
         std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
        // Version 2 has one tree with no name, and version 1 a tree for each controller.
        if (!controllers.empty() && controllers != "memory") continue;
        const char* file = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
        for (auto below = std::filesystem::path(group).relative_path();; below = below.parent_path()) {
            if (std::uint64_t limit = 0; std::ifstream(mount / controllers / below / file) >> limit)
                least = std::min(limit, least.value_or(limit));
            if (below.empty()) break;
        }
    }
    return least;
}

void spare_address_space() {
#ifdef M_ARENA_MAX
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace ibl
