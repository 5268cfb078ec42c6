#include "core/files.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "core/platform.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

fs::path real_path(const fs::path& path, std::error_code& error) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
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

    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".ibl-{:08x}{:08x}.tmp", random(), random());
    file_ = platform::open_file(temporary_, "wb");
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
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail(last_system_error());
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
