#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

/// How much memory the process may still take. Asking first matters: a control group kills a process instead of
/// refusing it, and a driver that is refused aborts. Only Linux is asked; elsewhere nothing is known to be scarce.
namespace ibl {

/// Under the tightest of `ulimit -v`, `ulimit -d`, the control groups and the machine's own memory.
std::uint64_t memory_left();

/// Requests too small to be worth asking about always do.
bool fits_in_memory(std::uint64_t bytes);

/// Throws InputError unless `bytes` fit. `purpose` follows "not enough memory for".
void require_memory(std::uint64_t bytes, std::string_view purpose);

/// Names the cap that leaves least, and says to raise it. Nothing if there is none.
std::optional<std::string> memory_cap_advice();

/// The message for an allocation that failed.
std::string not_enough_memory(std::string_view purpose);

/// Whether a codec's message does. They have no error of its own for it.
bool tells_of_lack_of_memory(std::string_view message);

/// The least limit of the groups in `membership`, which reads as /proc/self/cgroup does, and of those above them.
std::optional<std::uint64_t> control_group_limit(const std::string& membership, const std::filesystem::path& mount);

/// For a program's start. Under `ulimit -v`, keeps each thread from reserving 64 MiB of addresses for its own heap.
void spare_address_space();

}  // namespace ibl
