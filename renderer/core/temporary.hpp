#pragma once

#include <cstdio>
#include <filesystem>

namespace ibl {

/// A hidden file that is locked for as long as it is open. The lock tells a live run's from what a killed run left.
struct Temporary {
    std::filesystem::path path;
    std::FILE* file = nullptr;  ///< open for writing; null on failure, with `errno` set
};

/// The program's first call for a folder also clears away the temporaries that killed runs left there.
Temporary open_temporary(const std::filesystem::path& folder);

/// A hidden folder in `parent`, for files that no run needs after its end. It is made by the first that goes into it.
class TemporaryFolder {
public:
    /// Throws InputError.
    explicit TemporaryFolder(const std::filesystem::path& parent);
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    std::filesystem::path path() const;

private:
    Temporary lock_;
};

}  // namespace ibl
