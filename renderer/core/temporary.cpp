#include "core/temporary.hpp"

#include <cerrno>
#include <chrono>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include <fmt/format.h>

#include "core/hash.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

/// Another machine's lock may not show through a network's file system, and release 1.0.0 took none.
constexpr std::chrono::hours age_of_surely_abandoned{24};

std::string prefix_of_this_machine() {
    return fmt::format(".ibl-{:08x}", static_cast<std::uint32_t>(Hasher().add(platform::machine_name()).value()));
}

/// `.ibl-`, 8 digits for the machine (none from release 1.0.0), 16 random ones, and `.tmp`.
bool is_temporary_name(std::string_view name) {
    if (!name.starts_with(".ibl-") || !name.ends_with(".tmp")) return false;
    const std::string_view digits = name.substr(5, name.size() - 9);
    return (digits.size() == 16 || digits.size() == 24) &&
           digits.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

fs::path folder_locked_by(fs::path temporary) { return temporary += ".d"; }

void remove_abandoned(const fs::path& folder) {
    const std::string own_prefix = prefix_of_this_machine();
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = to_utf8(entry->path().filename());
        std::error_code gone;
        if (!is_temporary_name(name) || !fs::is_regular_file(entry->symlink_status(gone))) continue;
        const auto written = entry->last_write_time(gone);
        if (gone) continue;
        const bool lock_tells = platform::locks_last_through_renaming() && name.starts_with(own_prefix);
        if (!lock_tells && written > fs::file_time_type::clock::now() - age_of_surely_abandoned) continue;
        if (platform::remove_unless_locked(entry->path())) fs::remove_all(folder_locked_by(entry->path()), gone);
    }
}

/// Listing a folder for each file of a long batch would take quadratic time.
bool is_first_visit(const fs::path& folder) {
    static std::mutex mutex;
    static std::set<fs::path> visited;
    const std::scoped_lock lock(mutex);
    return visited.insert(folder).second;
}

}  // namespace

Temporary open_temporary(const fs::path& folder) {
    if (is_first_visit(folder)) remove_abandoned(folder);
    std::random_device random;
    for (;;) {
        Temporary made{folder / fmt::format("{}{:08x}{:08x}.tmp", prefix_of_this_machine(), random(), random())};
        made.file = platform::open_file(made.path, "wb");
        if (made.file == nullptr) return made;
        platform::lock_until_closed(made.file);
        // In the moment before the lock, another run may have taken it for abandoned.
        if (std::error_code unknown; fs::exists(made.path, unknown) || unknown) return made;
        static_cast<void>(std::fclose(made.file));
    }
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) : lock_(open_temporary(parent)) {
    if (lock_.file != nullptr) return;
    const std::string cause = std::generic_category().message(errno);
    throw InputError(fmt::format("{}: cannot be written: {}", to_utf8(parent), cause));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path(), ignored);
    static_cast<void>(std::fclose(lock_.file));
    fs::remove(lock_.path, ignored);
}

fs::path TemporaryFolder::path() const { return folder_locked_by(lock_.path); }

}  // namespace ibl
