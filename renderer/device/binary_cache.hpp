#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ibl {

/// Built programs on disk. It never fails: an entry that is damaged is missing, and one that cannot be written is lost.
class BinaryCache {
public:
    /// Without a folder it keeps nothing.
    explicit BinaryCache(std::optional<std::filesystem::path> folder) : folder_(std::move(folder)) {}

    /// In IBL_CACHE_DIR, or else the system's usual place.
    static BinaryCache for_this_user();

    bool keeps_anything() const { return folder_.has_value(); }

    std::optional<std::string> find(const std::string& key) const;
    void store(const std::string& key, std::string_view binary) const;

    /// What `store` would write, and where, for a caller that will not be able to call it.
    static std::string entry_of(const std::string& key, std::string_view binary);
    std::optional<std::filesystem::path> file_of(const std::string& key) const;

private:
    std::optional<std::filesystem::path> folder_;
};

}  // namespace ibl
