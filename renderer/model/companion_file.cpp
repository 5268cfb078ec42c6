#include "model/companion_file.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "core/text.hpp"

namespace ibl {
namespace {

/// The capitals of the Latin-1, Greek and Cyrillic alphabets lie 32 before their small letters.
std::u32string without_case(std::string_view name) {
    std::u32string letters = characters_of(lower_case(utf8_or_latin1(name)));
    for (char32_t& c : letters) {
        if ((c >= 0xC0 && c <= 0xDE) || (c >= 0x391 && c <= 0x3A9) || (c >= 0x410 && c <= 0x42F)) c += 32;
    }
    return letters;
}

/// Of several that differ only in case, the exact one, or else the first by name.
std::optional<std::filesystem::path> entry_in_any_case(const std::filesystem::path& folder,
                                                       const std::filesystem::path& name) {
    std::error_code error;
    if (std::filesystem::exists(folder / name, error)) return folder / name;
    const std::u32string wanted = without_case(to_utf8(name));
    std::optional<std::filesystem::path> found;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
         entry.increment(error)) {
        const std::filesystem::path other = entry->path().filename();
        if (without_case(to_utf8(other)) == wanted && (!found || folder / other < *found)) found = folder / other;
    }
    return found;
}

std::optional<std::filesystem::path> file_in_any_case(std::filesystem::path path,
                                                      std::span<const std::filesystem::path> parts) {
    for (const std::filesystem::path& part : parts) {
        const auto entry = entry_in_any_case(path, part);
        if (!entry) return std::nullopt;
        path = *entry;
    }
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) ? std::optional(path) : std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> find_companion(const std::filesystem::path& folder, std::string_view name) {
    constexpr std::size_t longest_path = 4096;
    if (name.size() > longest_path || name.find('\0') != std::string_view::npos) return std::nullopt;
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    std::string text = utf8_or_latin1(name);
    std::ranges::replace(text, '\\', '/');
    // On Windows, a path that begins with two slashes would be fetched from a server. Blender means "beside me" by it.
    if (text.starts_with("//")) text.erase(0, text.find_first_not_of('/'));

    const std::filesystem::path named = path_from_utf8(text);
    const std::filesystem::path relative = named.relative_path();
    const std::vector<std::filesystem::path> parts(relative.begin(), relative.end());
    if (auto file = file_in_any_case(named.has_root_path() ? folder / named.root_path() : folder, parts)) return file;
    if (parts.empty()) return std::nullopt;
    if (auto file = file_in_any_case(folder, std::span(parts).last(1))) return file;
    constexpr std::size_t deepest = 8;
    for (std::size_t count = 2; count <= std::min(parts.size(), deepest); ++count) {
        if (auto file = file_in_any_case(folder, std::span(parts).last(count))) return file;
    }
    return std::nullopt;
}

}  // namespace ibl
