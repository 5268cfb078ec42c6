#include "model/companion_places.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/files.hpp"
#include "core/text.hpp"

namespace ibl {
namespace {

constexpr auto texture_folder_names = std::to_array<std::string_view>({"textures", "texture", "tex", "images", "maps"});

std::filesystem::path or_current_folder(const std::filesystem::path& folder) { return folder.empty() ? "." : folder; }

std::vector<std::filesystem::path> parts_of_path(const std::filesystem::path& path) {
    const std::filesystem::path relative = path.relative_path();
    std::vector<std::filesystem::path> parts(relative.begin(), relative.end());
    std::erase(parts, ".");
    return parts;
}

}  // namespace

/// The capitals of the Latin-1, Greek and Cyrillic alphabets lie 32 before their small letters.
std::u32string without_case(const std::filesystem::path& name) {
    std::u32string letters = characters_of(lower_case(utf8_or_latin1(to_utf8(name))));
    for (char32_t& c : letters) {
        if ((c >= 0xC0 && c <= 0xDE) || (c >= 0x391 && c <= 0x3A9) || (c >= 0x410 && c <= 0x42F)) c += 32;
    }
    return letters;
}

std::filesystem::path path_of_companion(std::string_view name) {
    constexpr std::size_t longest_path = 4096;
    if (name.size() > longest_path || name.find('\0') != std::string_view::npos) return {};
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    std::string text = utf8_or_latin1(name);
    std::ranges::replace(text, '\\', '/');
    for (const std::string_view start : {"file://localhost/", "file:///", "file:/"}) {
        if (!lower_case(text).starts_with(start)) continue;
        text.erase(0, start.size() - 1);
        if (text.find(":/") == 2) text.erase(0, 1);  // a drive follows
        break;
    }
    // On Windows, a path that begins with two slashes would be fetched from a server. Blender means "beside me" by it.
    if (text.starts_with("//")) text.erase(0, text.find_first_not_of('/'));
    return path_from_utf8(text);
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        std::uint8_t byte = 0;
        const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                               std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ptr == &uri[i + 1] + 2;
        text += is_escape ? static_cast<char>(byte) : uri[i];
        if (is_escape) i += 2;
    }
    return text;
}

std::vector<std::filesystem::path> Companion::files() const {
    return tiles.empty() && *this ? std::vector{file} : files_of_tiles(tiles);
}

std::string Companion::why_missing() const {
    return points_outside ? "is missing from the model's folder or, once links are followed, lies outside it (give "
                            "that folder as --allow-files DIR)"
                          : "is missing";
}

CompanionPlaces::CompanionPlaces(const std::filesystem::path& model,
                                 const std::vector<std::filesystem::path>& allowed_folders)
    : folder_(model.parent_path()), homes_{resolved(or_current_folder(folder_))} {
    if (const std::filesystem::path real = resolved(model).parent_path(); real != homes_.front() && !real.empty())
        homes_.push_back(real);
    for (const std::filesystem::path& folder : allowed_folders) allowed_.push_back(resolved(folder));
}

bool CompanionPlaces::permits(const std::filesystem::path& real, CompanionKind kind) const {
    const auto holds = [&](const std::filesystem::path& folder) { return is_within(real, folder); };
    const auto has_beside = [&](const std::filesystem::path& home) {
        const std::filesystem::path parent = home.parent_path();
        if (!holds(parent) || real == parent || real.parent_path() == parent) return false;
        const std::string name = lower_case(to_utf8(*real.lexically_relative(parent).begin()));
        return std::ranges::count(texture_folder_names, name) > 0;
    };
    return std::ranges::any_of(homes_, holds) || std::ranges::any_of(allowed_, holds) ||
           (kind == CompanionKind::image && std::ranges::any_of(homes_, has_beside));
}

bool CompanionPlaces::permits(const Companion& companion, CompanionKind kind) const {
    return companion && std::ranges::all_of(companion.files(), [&](const std::filesystem::path& file) {
               // Not `resolved`, which gives a path back as it is when it cannot follow the links.
               std::error_code error;
               const std::filesystem::path real = std::filesystem::canonical(file, error);
               return !error && permits(real, kind);
           });
}

/// Of several that differ only in case, the exact one, or else the first by name.
std::optional<std::filesystem::path> CompanionPlaces::entry_in_any_case(const std::filesystem::path& folder,
                                                                        const std::filesystem::path& name) {
    if (std::error_code ignored; std::filesystem::exists(folder / name, ignored)) return folder / name;
    const auto [known, is_new] = listings_.try_emplace(folder);
    std::map<std::u32string, std::filesystem::path>& listing = known->second;
    if (is_new) {
        std::error_code error;
        for (std::filesystem::directory_iterator entry(or_current_folder(folder), error), end; !error && entry != end;
             entry.increment(error)) {
            const std::filesystem::path other = entry->path().filename();
            std::filesystem::path& first = listing.try_emplace(without_case(other), other).first->second;
            if (other < first) first = other;
        }
    }
    const auto found = listing.find(without_case(name));
    return found == listing.end() ? std::nullopt : std::optional(folder / found->second);
}

/// Whether it is permitted or not.
Companion CompanionPlaces::companion_at(std::filesystem::path folder, Parts parts, CompanionKind kind) {
    if (parts.empty()) return {};
    for (const std::filesystem::path& part : parts.first(parts.size() - 1)) {
        const auto entry = entry_in_any_case(folder, part);
        if (!entry) return {};
        folder = *entry;
    }
    std::error_code ignored;
    if (const auto file = entry_in_any_case(folder, parts.back()))
        return std::filesystem::is_regular_file(*file, ignored) ? Companion{.file = *file} : Companion();
    if (kind != CompanionKind::image || !names_tiles(parts.back())) return {};
    std::vector<TileFile> tiles = find_tiles(folder / parts.back());
    return tiles.empty() ? Companion() : Companion{.file = folder / parts.back(), .tiles = std::move(tiles)};
}

std::vector<std::filesystem::path> CompanionPlaces::folders_to_search(const std::filesystem::path& first,
                                                                      CompanionKind kind) {
    std::vector<std::filesystem::path> folders{first};
    if (folder_ != first) folders.push_back(folder_);
    folders.insert(folders.end(), homes_.begin() + 1, homes_.end());
    const auto add_texture_folders = [&](const std::filesystem::path& parent) {
        for (const std::string_view name : texture_folder_names) {
            if (const auto folder = entry_in_any_case(parent, name)) folders.push_back(*folder);
        }
    };
    if (kind == CompanionKind::image) {
        for (const std::filesystem::path& home : homes_) add_texture_folders(home);
        for (const std::filesystem::path& home : homes_) add_texture_folders(home.parent_path());
    }
    folders.insert(folders.end(), allowed_.begin(), allowed_.end());
    return folders;
}

Companion CompanionPlaces::find_by_last_parts(const std::filesystem::path& folder, Parts parts, CompanionKind kind) {
    constexpr std::size_t deepest = 16;
    const auto after_last_climb =
        static_cast<std::size_t>(std::find(parts.rbegin(), parts.rend(), "..") - parts.rbegin());
    const std::vector<std::filesystem::path> places = folders_to_search(folder, kind);
    std::vector<std::u32string> place_names;
    place_names.reserve(places.size());
    for (const auto& place : places) place_names.push_back(without_case(resolved(or_current_folder(place)).filename()));

    for (std::size_t count = std::min(after_last_climb, deepest); count > 0; --count) {
        const Parts last = parts.last(count);
        for (const std::filesystem::path& place : places) {
            if (Companion found = companion_at(place, last, kind); permits(found, kind)) return found;
        }
        // A place's own name counts as a part that matches.
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (place_names[i] != without_case(last.front())) continue;
            if (Companion found = companion_at(places[i], last.subspan(1), kind); permits(found, kind)) return found;
        }
    }
    return {};
}

Companion CompanionPlaces::find(const std::filesystem::path& folder, const std::string& name, CompanionKind kind) {
    std::vector<std::filesystem::path> spellings{path_of_companion(name)};
    if (const std::string decoded = percent_decoded(name); decoded != name)
        spellings.push_back(path_of_companion(decoded));
    std::erase(spellings, std::filesystem::path());

    Companion missing;
    for (const std::filesystem::path& named : spellings) {
        const std::vector<std::filesystem::path> parts = parts_of_path(named);
        Companion found = companion_at(named.has_root_path() ? folder / named.root_path() : folder, parts, kind);
        if (permits(found, kind)) return found;
        if (Companion other = find_by_last_parts(folder, parts, kind)) return other;
        missing.is_refused |= static_cast<bool>(found);
        missing.points_outside |= missing.is_refused || !permits(resolved(folder / named), kind);
    }
    return missing;
}

}  // namespace ibl
