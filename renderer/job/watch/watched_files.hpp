#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

#include "core/file_lookup.hpp"
#include "core/stopwatch.hpp"
#include "ibl/observer.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// Files are known by their names, so it does not matter how an editor replaces them.
class WatchedFiles {
public:
    /// To be called before the file is read, where it is known by then.
    void add(const std::filesystem::path& file);
    /// Its searches for files take the place of the earlier ones.
    void add_those_of(const Scene& scene);

    bool have_changed() const { return stamps_of(files_) != stamps_ || is_any_lookup_outdated(); }

    /// Waits until they stand still, as an editor may save in several steps.
    void settle(const Observer& observer);

    static void pause();

private:
    void set_lookups(std::vector<FileLookup> lookups);
    bool is_any_lookup_outdated() const;

    std::vector<std::filesystem::path> files_;
    std::vector<FileStamp> stamps_;
    std::vector<FileLookup> lookups_;
    // A lookup may list large folders, so its answer is kept for a while.
    mutable std::mutex mutex_;
    mutable bool is_lookup_outdated_ = false;
    mutable double next_search_ = 0;  ///< by `clock_`
    Stopwatch clock_;
};

}  // namespace ibl
