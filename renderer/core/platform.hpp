#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// All that differs between operating systems.
namespace ibl::platform {

/// The words after the program's name, in UTF-8. On Windows, whose `argv` is not, it also sets the console to UTF-8.
std::vector<std::string> utf8_arguments(int argc, char** argv);

/// Nothing if the variable is unset or empty.
std::optional<std::string> environment_variable(const char* name);

/// Where this user's caches for the program belong, if anywhere.
std::optional<std::filesystem::path> cache_folder();

/// Likewise for what the user installs for it.
std::optional<std::filesystem::path> data_folder();

/// The folder of the running program, if the system tells.
std::optional<std::filesystem::path> program_folder();

/// The file name of a major version of a shared library: for `z` and 1, `libz.so.1`, `libz.1.dylib` or `z.dll`.
std::string library_file_name(const std::string& name, int version);

/// A bare file name is looked for in the system's folders. The library stays loaded until the program ends, because it
/// may have started threads. Throws InputError with the system's reason.
void* load_library(const std::filesystem::path& path);

/// Null if `library` has no such function.
void* find_function(void* library, const char* name);

/// On the system's usual disks.
bool file_names_ignore_case();

bool standard_error_is_terminal();

/// `std::fopen` for any path. Null on failure, with `errno` set.
std::FILE* open_file(const std::filesystem::path& path, const char* mode);

/// Waits until what was written is on the disk. False on failure, with `errno` set.
bool flush_to_disk(std::FILE* file);

/// Marks a file as in use, where the file system can.
void lock_until_closed(std::FILE* file);

/// True if the file was removed.
bool remove_unless_locked(const std::filesystem::path& path);

/// Whether a file can be renamed while it is open, and so locked.
bool locks_last_through_renaming();

/// Asks the desktop to show an address, if there is a desktop, and does not wait.
void open_in_browser(const std::string& address);

/// Its name on the network.
std::string machine_name();

/// Takes the numbers of standard streams that are closed, which would go to the next files opened, and messages with
/// them. Writing to a closed standard output still fails with EBADF.
void reserve_standard_streams();

/// A hint, for memory that starts on a page boundary and has not been touched yet.
void prefer_huge_pages(void* memory, std::size_t bytes);

long process_number();

/// From now on, `prepare` is called before every fork.
void call_before_fork(void (*prepare)());

/// From now on Ctrl-C and a request to terminate end the program with status 130, until `interrupt_requested` is first
/// called. A closed pipe or a limit on file sizes becomes an error of the write instead of a signal.
void handle_interrupts();

/// A caller that asks has work to save, so from then on an interrupt only makes the answer true.
bool interrupt_requested();

/// What to install on this system to have an OpenCL device.
std::string opencl_driver_advice();

}  // namespace ibl::platform
