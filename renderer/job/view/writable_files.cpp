#include "job/view/writable_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "loader/file_kinds.hpp"

namespace ibl::view {

bool takes_up_its_name(const std::filesystem::path& file) {
    std::error_code missing;
    return std::filesystem::exists(std::filesystem::symlink_status(file, missing));
}

WritableFiles::WritableFiles(const ViewportOptions& options)
    : scene_(options.scene), outputs_(options.outputs), replaceable_(outputs_.begin(), outputs_.end()) {
    if (kind_of_file(scene_) == FileKind::scene) replaceable_.insert(scene_);
}

std::string WritableFiles::unused_name(const std::string& ending) const {
    const std::string stem = valid_utf8(to_utf8(scene_.stem()));
    std::string name = stem + ending;
    for (int number = 2; takes_up_its_name(scene_.parent_path() / path_from_utf8(name)); ++number)
        name = fmt::format("{}-{}{}", stem, number, ending);
    return name;
}

std::string WritableFiles::name_for_scene() const { return unused_name(".json"); }

std::string WritableFiles::name_for_picture() const {
    return outputs_.empty() ? unused_name(".png") : to_utf8(outputs_.front().filename());
}

std::filesystem::path WritableFiles::called(const std::string& name) const {
    const auto is_odd = [](unsigned char letter) {
        return letter < ' ' || letter == '/' || letter == '\\' || letter == ':';
    };
    if (name.empty() || name.size() > 200 || name.front() == '.' || std::ranges::any_of(name, is_odd))
        throw InputError(
            fmt::format("{}: expected a plain name, since files are saved beside the scene", in_quotes(name)));
    const std::filesystem::path own = path_from_utf8(name);
    for (const auto& named : replaceable_) {
        if (named.filename() == own) return named;
    }
    std::filesystem::path file = scene_.parent_path() / own;
    if (takes_up_its_name(file))
        throw InputError(
            fmt::format("{} exists, and the viewer replaces only files that it wrote or was given; choose another name",
                        in_quotes(name)));
    return file;
}

}  // namespace ibl::view
