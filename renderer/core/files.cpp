#include "core/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "core/platform.hpp"
#include "core/temporary.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

/// `path` with its first link replaced by what that points to, or nothing if it has no link.
std::optional<fs::path> through_first_link(const fs::path& path) {
    fs::path walked;
    bool followed = false;
    for (const fs::path& step : path) {
        walked /= step;
        if (followed) continue;
        std::error_code no_link;
        const fs::path target = fs::read_symlink(walked, no_link);
        followed = !no_link;
        if (followed) walked = walked.parent_path() / target;
    }
    return followed ? std::optional(walked) : std::nullopt;
}

/// `weakly_canonical` alone stops at a link to what does not exist yet.
fs::path real_path(const fs::path& path, std::error_code& error) {
    constexpr int most_links = 40;
    fs::path real = fs::absolute(path, error);
    for (int links = 0; links < most_links; ++links) {
        real = fs::weakly_canonical(real, error);
        const std::optional<fs::path> further = through_first_link(real);
        if (error || !further) return real;
        real = *further;
    }
    error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    return path;
}

[[noreturn]] void fail_to_read(const fs::path& path, const std::string& cause) {
    throw InputError(fmt::format("{}: cannot be read: {}", to_utf8(path), cause));
}

}  // namespace

fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path real = real_path(path, error);
    if (error) return path;
    return real.has_filename() ? real : real.parent_path();
}

std::string file_identity(const fs::path& path) {
    const std::string name = to_utf8(resolved(path));
    return platform::file_names_ignore_case() ? lower_case(name) : name;
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::uintmax_t readable_size(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) fail_to_read(path, error.message());
    if (fs::is_directory(status)) fail_to_read(path, "it is a folder");
    if (!fs::is_regular_file(status)) fail_to_read(path, "it is not a plain file");
    if (!std::ifstream(path, std::ios::binary)) fail_to_read(path, last_system_error());
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) fail_to_read(path, error.message());
    return size;
}

std::string read_file(const fs::path& path) {
    std::string content(readable_size(path), '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file.read(content.data(), static_cast<std::streamsize>(content.size()))) {
        fail_to_read(path, last_system_error());
    }
    return content;
}

void check_writable(const fs::path& path) { const AtomicFile never_committed(path); }

AtomicFile::AtomicFile(const fs::path& path) : shown_path_(path) {
    std::error_code error;
    // Through a symbolic link, the file that it points to is replaced and the link stays.
    target_ = real_path(path, error);
    if (error) fail(error.message());
    const fs::file_status status = fs::status(target_, error);
    if (fs::is_directory(status) || !target_.has_filename()) fail("it is a folder");
    if (fs::exists(status) && !fs::is_regular_file(status)) fail("it is not a plain file");
    fs::create_directories(target_.parent_path(), error);
    if (error) fail(fmt::format("its folder cannot be made: {}", error.message()));

    Temporary temporary = open_temporary(target_.parent_path());
    temporary_ = std::move(temporary.path);
    file_ = temporary.file;
    if (file_ == nullptr) fail(last_system_error());
    if (fs::exists(status)) fs::permissions(temporary_, status.permissions(), error);
}

AtomicFile::~AtomicFile() {
    if (file_ != nullptr) static_cast<void>(std::fclose(file_));
    std::error_code ignored;
    fs::remove(temporary_, ignored);
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(last_system_error());
}

void AtomicFile::commit() {
    if (!platform::flush_to_disk(file_)) fail(last_system_error());
    // Once it is unlocked, another run may take it for abandoned.
    if (!platform::locks_last_through_renaming() && std::fclose(std::exchange(file_, nullptr)) != 0)
        fail(last_system_error());
    std::error_code error;
    fs::rename(temporary_, target_, error);
    if (error) fail(error.message());
}

void AtomicFile::fail(const std::string& cause) const {
    throw InputError(fmt::format("{}: cannot be written: {}", to_utf8(shown_path_), cause));
}

void write_file(const fs::path& path, std::string_view content) {
    AtomicFile file(path);
    file.write(content);
    file.commit();
}

}  // namespace ibl
