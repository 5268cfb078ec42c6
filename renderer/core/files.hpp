#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace ibl {

/// The same for every spelling of a path, whether or not the file exists.
std::filesystem::path resolved(const std::filesystem::path& path);

/// The same for all names of one file, on a system that ignores letter case too.
std::string file_identity(const std::filesystem::path& path);

/// Whether `path` is `folder` or lies below it. Both are resolved already.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The size of a file that is about to be read. Throws InputError if it is missing or not a plain file.
std::uintmax_t readable_size(const std::filesystem::path& path);

/// The whole file. Throws InputError.
std::string read_file(const std::filesystem::path& path);

/// Makes the missing folders above `path` and proves that a file can be written there. Throws InputError.
void check_writable(const std::filesystem::path& path);

/// Writes beside `path` and renames on `commit`, so that `path` always holds either its old or its new content.
/// Every failure is an InputError that names `path`.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    void commit();

private:
    [[noreturn]] void fail(const std::string& cause) const;

    std::filesystem::path shown_path_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    std::FILE* file_ = nullptr;
};

void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace ibl
