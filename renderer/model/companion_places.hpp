#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/tile_names.hpp"

namespace ibl {

/// Only an image may lie in a folder of textures beside the model's own.
enum class CompanionKind { data, image };

/// What a name in a model comes to.
struct Companion {
    std::filesystem::path file;   ///< empty if nothing was found; for tiles, their pattern
    std::vector<TileFile> tiles;  ///< if the name stands for several images
    bool points_outside = false;  ///< as it is written, and nothing was found in its stead
    bool is_refused = false;      ///< and there is such a file

    explicit operator bool() const { return !file.empty(); }
    std::vector<std::filesystem::path> files() const;
    /// Follows the name in a message, if nothing was found.
    std::string why_missing() const;
};

/// The places where a model's other files may lie, and the search in them. A model may be anybody's, and the bytes of
/// what it names end up in a picture. Folders are listed once, so an object does not see later changes.
class CompanionPlaces {
public:
    CompanionPlaces(const std::filesystem::path& model, const std::vector<std::filesystem::path>& allowed_folders);

    /// What a file in `folder` means by `name`. Exporters write the paths of their own machine, so it is looked for as
    /// it is named, and then by its last parts, as many as match. Backslashes, quotes, Latin-1, percent-escapes,
    /// `file:` and another letter case are allowed for.
    Companion find(const std::filesystem::path& folder, const std::string& name, CompanionKind kind);

private:
    using Parts = std::span<const std::filesystem::path>;

    bool permits(const std::filesystem::path& real, CompanionKind kind) const;
    bool permits(const Companion& companion, CompanionKind kind) const;
    std::optional<std::filesystem::path> entry_in_any_case(const std::filesystem::path& folder,
                                                           const std::filesystem::path& name);
    Companion companion_at(std::filesystem::path folder, Parts parts, CompanionKind kind);
    std::vector<std::filesystem::path> folders_to_search(const std::filesystem::path& first, CompanionKind kind);
    Companion find_by_last_parts(const std::filesystem::path& folder, Parts parts, CompanionKind kind);

    std::filesystem::path folder_;              ///< the model's, as it was given
    std::vector<std::filesystem::path> homes_;  ///< that one resolved, and if the model is a link, its target's
    std::vector<std::filesystem::path> allowed_;
    std::map<std::filesystem::path, std::map<std::u32string, std::filesystem::path>> listings_;
};

/// A name as a model has it, as a path of this system. Empty if no file can have that name.
std::filesystem::path path_of_companion(std::string_view name);

/// The same for names that differ only in their letters' case.
std::u32string without_case(const std::filesystem::path& name);

std::string percent_decoded(std::string_view uri);

}  // namespace ibl
