#include "model/tile_names.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "core/numbers.hpp"
#include "core/text.hpp"

namespace ibl {
namespace {

/// A pattern in lower case, in which these bytes stand for numbers. No file's name is expected to have them.
constexpr char udim_mark = '\1';
constexpr char u_from_0_mark = '\2';
constexpr char v_from_0_mark = '\3';
constexpr char u_from_1_mark = '\4';
constexpr char v_from_1_mark = '\5';

/// As Mari, Blender, Maya, Houdini, RenderMan, Arnold and OpenImageIO write them.
constexpr auto tile_tokens = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"<UDIM>", "\1"},
    {"<udim>", "\1"},
    {"<Udim>", "\1"},
    {"%(UDIM)d", "\1"},
    {"$UDIM", "\1"},
    {"{UDIM}", "\1"},
    {"_MAPID_", "\1"},
    {"<UVTILE>", "u\4_v\5"},
    {"<UVTile>", "u\4_v\5"},
    {"<uvtile>", "u\2_v\3"},
    {"<tile>", "_u\4_v\5"},
    {"<U>", "\4"},
    {"<V>", "\5"},
    {"<u>", "\2"},
    {"<v>", "\3"},
});

std::string with_tile_marks(const std::filesystem::path& pattern) {
    std::string name = to_utf8(pattern.filename());
    for (const auto& [token, marks] : tile_tokens) {
        for (std::size_t at = 0; (at = name.find(token, at)) != std::string::npos;)
            name.replace(at, token.size(), marks);
    }
    return lower_case(name);
}

/// Moves past the number that `mark` stands for, and puts it into `square`. False if there is none.
bool take_tile_number(char mark, std::string_view& name, glm::ivec2& square) {
    constexpr int first_udim = 1001;
    constexpr std::size_t most_digits = 4;
    const int axis = mark == v_from_0_mark || mark == v_from_1_mark ? 1 : 0;
    // To OpenImageIO the letter is part of the token, and to Maya it is not.
    if (mark != udim_mark && name.starts_with(axis == 0 ? 'u' : 'v')) name.remove_prefix(1);
    const std::string_view digits = name.substr(0, std::min(name.find_first_not_of("0123456789"), most_digits));
    name.remove_prefix(digits.size());
    const int number = parse_whole_text<int>(digits).value_or(-1);
    if (mark == udim_mark) {
        square = {(number - first_udim) % 10, (number - first_udim) / 10};
        return number >= first_udim && number < first_udim + 1000;
    }
    square[axis] = number - (mark == u_from_1_mark || mark == v_from_1_mark ? 1 : 0);
    return square[axis] >= 0;
}

}  // namespace

bool names_tiles(const std::filesystem::path& name) {
    return with_tile_marks(name) != lower_case(to_utf8(name.filename()));
}

std::optional<glm::ivec2> square_of_tile(const std::filesystem::path& pattern, const std::filesystem::path& file) {
    const std::string name = lower_case(to_utf8(file.filename()));
    std::string_view rest = name;
    glm::ivec2 square(0);
    for (const char wanted : with_tile_marks(pattern)) {
        if (wanted == udim_mark || (wanted >= u_from_0_mark && wanted <= v_from_1_mark)) {
            if (!take_tile_number(wanted, rest, square)) return std::nullopt;
        } else if (rest.starts_with(wanted)) {
            rest.remove_prefix(1);
        } else {
            return std::nullopt;
        }
    }
    return rest.empty() ? std::optional(square) : std::nullopt;
}

std::vector<TileFile> find_tiles(const std::filesystem::path& pattern) {
    const std::filesystem::path folder = pattern.parent_path();
    std::map<std::filesystem::path, glm::ivec2> fitting;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code ignored;
        if (const auto square = square_of_tile(pattern, entry->path()); square && entry->is_regular_file(ignored))
            fitting.emplace(folder / entry->path().filename(), *square);
    }
    std::vector<TileFile> tiles;
    for (const auto& [file, square] : fitting) {
        if (std::ranges::count(tiles, square, &TileFile::square) == 0) tiles.push_back({file, square});
    }
    return tiles;
}

std::vector<std::filesystem::path> files_of_tiles(const std::vector<TileFile>& tiles) {
    std::vector<std::filesystem::path> files(tiles.size());
    std::ranges::transform(tiles, files.begin(), &TileFile::file);
    return files;
}

}  // namespace ibl
