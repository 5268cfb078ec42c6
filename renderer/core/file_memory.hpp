#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "core/file_lookup.hpp"
#include "core/files.hpp"
#include "ibl/observer.hpp"

namespace ibl {

/// Remembers what was made from files, for as long as somebody else holds it and the files stay as they were. Any
/// thread may use it.
template <class Content>
class FileMemory {
public:
    /// `read(warn, lookups)` makes the content, and lists its searches for further files. Its warnings are given each
    /// time. `form` tells apart several contents of one file.
    template <class Read>
    std::shared_ptr<const Content> load(const std::filesystem::path& file, const WarningSink& warn, const Read& read,
                                        const std::string& form = {}) {
        // Messages and lists of files keep the name as it was given.
        const Key key{resolved(file), file, form};
        Entry entry = find(key);
        std::shared_ptr<const Content> content = entry.content.lock();
        const FileStamp stamp = stamps_of({file}).front();
        if (content && entry.stamp == stamp && std::ranges::none_of(entry.lookups, &FileLookup::is_outdated)) {
            for (const std::string& warning : entry.warnings) warn(warning);
            return content;
        }
        entry = {};
        entry.stamp = stamp;
        const auto keep_warning = [&](const std::string& warning) { warn(entry.warnings.emplace_back(warning)); };
        entry.content = content = read(keep_warning, entry.lookups);

        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [](const auto& other) { return other.second.content.expired(); });
        entries_[key] = std::move(entry);
        return content;
    }

private:
    using Key = std::tuple<std::filesystem::path, std::filesystem::path, std::string>;
    struct Entry {
        std::weak_ptr<const Content> content;
        FileStamp stamp;
        std::vector<FileLookup> lookups;
        std::vector<std::string> warnings;
    };

    Entry find(const Key& key) {
        const std::scoped_lock lock(mutex_);
        const auto found = entries_.find(key);
        return found == entries_.end() ? Entry() : found->second;
    }

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

}  // namespace ibl
