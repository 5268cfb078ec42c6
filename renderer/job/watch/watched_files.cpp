#include "job/watch/watched_files.hpp"

#include <algorithm>
#include <thread>

namespace ibl {

void WatchedFiles::add(const std::filesystem::path& file) {
    if (file.empty() || std::ranges::count(files_, file) > 0) return;
    files_.push_back(file);
    stamps_.push_back(stamps_of({file}).front());
}

void WatchedFiles::add_those_of(const Scene& scene) {
    set_lookups(scene.lookups);
    for (const auto& file : scene.model_files) add(file);
    add(scene.environment.file);
}

void WatchedFiles::set_lookups(std::vector<FileLookup> lookups) {
    const std::scoped_lock lock(mutex_);
    lookups_ = std::move(lookups);
    is_lookup_outdated_ = false;
}

bool WatchedFiles::is_any_lookup_outdated() const {
    const std::scoped_lock lock(mutex_);
    const double start = clock_.seconds();
    if (is_lookup_outdated_ || start < next_search_) return is_lookup_outdated_;
    is_lookup_outdated_ = std::ranges::any_of(lookups_, &FileLookup::is_outdated);
    constexpr double rest_for_each_second = 50;
    next_search_ = start + std::clamp(rest_for_each_second * (clock_.seconds() - start), 0.1, 5.0);
    return is_lookup_outdated_;
}

void WatchedFiles::settle(const Observer& observer) {
    while (have_changed() && !observer.cancelled()) {
        std::vector<FileLookup> repeated;
        for (const FileLookup& lookup : lookups_) {
            for (const auto& file : repeated.emplace_back(FileLookup::of(lookup.search)).found) add(file);
        }
        set_lookups(std::move(repeated));
        stamps_ = stamps_of(files_);
        pause();
    }
}

void WatchedFiles::pause() { std::this_thread::sleep_for(std::chrono::milliseconds(15)); }

}  // namespace ibl
