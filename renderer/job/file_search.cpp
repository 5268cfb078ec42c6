#include "job/file_search.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "loader/file_kinds.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

/// Screenshots in a format that we do not read count too: they must fail, and not go unseen.
bool is_named_as_image(const fs::path& file) {
    constexpr std::array<std::string_view, 9> unread{".avif", ".bmp", ".dds", ".heic", ".jxl",
                                                     ".ktx",  ".ppm", ".tga", ".webp"};
    return kind_of_file(file) == FileKind::map || std::ranges::count(unread, lower_case(to_utf8(file.extension()))) > 0;
}

class FileSearch {
public:
    FileSearch(const std::vector<fs::path>& left_out, const std::function<bool(const fs::path&)>& wanted)
        : left_out_(left_out), wanted_(wanted) {}

    std::vector<std::string> run(const fs::path& folder) && {
        search(folder, "");
        std::ranges::sort(found_);
        return std::move(found_);
    }

private:
    /// Folders that all link to each other have more paths than could ever be walked.
    static constexpr int most_ways_to_a_folder = 1000;

    void search(const fs::path& folder, const std::string& prefix) {
        way_.push_back(resolved(folder));
        if (++visits_[to_utf8(way_.back())] > most_ways_to_a_folder) {
            throw InputError(fmt::format("{}: symbolic links lead to this folder in more than {} ways",
                                         to_utf8(way_.back()), most_ways_to_a_folder));
        }
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
            consider(*entry, prefix);
        if (error) throw InputError(fmt::format("{}: cannot be searched: {}", to_utf8(folder), error.message()));
        way_.pop_back();
    }

    void consider(const fs::directory_entry& entry, const std::string& prefix) {
        const std::string name = to_utf8(entry.path().filename());
        std::error_code dangling;
        const bool is_folder = entry.is_directory(dangling);
        if (name.starts_with('.') || !(is_folder || wanted_(entry))) return;
        const fs::path real = resolved(entry);
        if (std::ranges::count(left_out_, real) > 0) return;
        if (!is_folder) {
            found_.push_back(prefix + name);
        } else if (std::ranges::none_of(way_, [&](const fs::path& entered) { return is_within(entered, real); })) {
            search(entry, prefix + name + '/');
        }
    }

    const std::vector<fs::path>& left_out_;
    const std::function<bool(const fs::path&)>& wanted_;
    std::vector<fs::path> way_;  ///< the folders being searched. A link to one of them, or above it, is a loop
    std::map<std::string, int> visits_;
    std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> files_below(const fs::path& folder, const std::vector<fs::path>& left_out,
                                     const std::function<bool(const fs::path&)>& wanted) {
    return FileSearch(left_out, wanted).run(folder);
}

std::vector<std::string> images_below(const fs::path& folder, const std::vector<fs::path>& left_out) {
    return files_below(folder, left_out, is_named_as_image);
}

}  // namespace ibl
