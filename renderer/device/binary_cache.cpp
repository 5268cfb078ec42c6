#include "device/binary_cache.hpp"

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

/// An entry is this, then the binary. Drivers crash on damaged binaries, so none may reach them.
std::string checksum(const std::string& key, std::string_view binary) { return Hasher().add(key).add(binary).hex(); }

}  // namespace

BinaryCache BinaryCache::for_this_user() {
    if (const auto folder = platform::environment_variable("IBL_CACHE_DIR"))
        return BinaryCache(path_from_utf8(*folder));
    return BinaryCache(platform::cache_folder());
}

std::string BinaryCache::entry_of(const std::string& key, std::string_view binary) {
    return checksum(key, binary).append(binary);
}

std::optional<std::filesystem::path> BinaryCache::file_of(const std::string& key) const {
    return folder_ ? std::optional(*folder_ / (key + ".bin")) : std::nullopt;
}

std::optional<std::string> BinaryCache::find(const std::string& key) const {
    const std::optional<std::filesystem::path> file = file_of(key);
    if (!file) return std::nullopt;
    try {
        const std::string entry = read_file(*file);
        const std::size_t checksum_size = checksum(key, "").size();
        if (entry.size() <= checksum_size) return std::nullopt;
        std::string binary = entry.substr(checksum_size);
        if (!entry.starts_with(checksum(key, binary))) return std::nullopt;
        return binary;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void BinaryCache::store(const std::string& key, std::string_view binary) const {
    try {
        if (const auto file = file_of(key)) write_file(*file, entry_of(key, binary));
    } catch (const InputError&) {
        // The next run builds the program again.
    }
}

}  // namespace ibl
