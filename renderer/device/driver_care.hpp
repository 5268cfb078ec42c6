#pragma once

#include <filesystem>

/// What keeps a driver going. PoCL lists no device if it cannot make its cache, and crashes when it is refused memory.
namespace ibl {

/// For a program's start, before any thread. Points PoCL to a temporary folder if its own cache cannot be written.
void give_driver_a_cache();

/// Likewise. PoCL would compile each kernel for any size of group, and at its launch again for the size in use.
void have_driver_compile_once();

/// Whether this process was forked from one that had started the drivers, and so lacks their threads.
bool drivers_are_inherited();

/// For before a call to a driver. Throws DeviceError if that would hang for this cause.
void claim_drivers();

/// PoCL aborts as it starts with too little memory. Throws DeviceError instead.
void require_room_for_driver();

/// Likewise for the stacks of its threads, once it is loaded. It has taken over SIGABRT by then, so no handler can
/// help.
void require_room_for_driver_threads();

/// Where PoCL keeps what it compiles.
std::filesystem::path pocl_cache();

/// Or be made. It makes nothing itself, as PoCL may not be installed.
bool can_be_written(const std::filesystem::path& folder);

}  // namespace ibl
