#include "loader/file_kinds.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "model/formats.hpp"

namespace ibl {

FileKind kind_of_file(const std::filesystem::path& path) {
    const std::string name = lower_case(to_utf8(path.filename()));
    const auto is_one_of = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
    };
    if (is_one_of({".schema.json"})) return FileKind::other;
    if (is_one_of({".json", ".jsonc"})) return FileKind::scene;
    if (model_format_of(path)) return FileKind::model;
    if (is_one_of({".exr", ".hdr", ".pic", ".rgbe", ".pfm", ".tif", ".tiff", ".png", ".jpg", ".jpeg", ".ktx2"}))
        return FileKind::map;
    return FileKind::other;
}

std::optional<Preset> preset_called(const std::filesystem::path& name, const std::filesystem::path& folder) {
    const auto place = std::ranges::find(preset_names, lower_case(to_utf8(name))) - preset_names.begin();
    std::error_code missing;
    if (place == std::ssize(preset_names) || std::filesystem::is_regular_file(folder / name, missing))
        return std::nullopt;
    return static_cast<Preset>(place);
}

}  // namespace ibl
