#include "loader/stand_ins.hpp"

#include "core/files.hpp"
#include "core/foreign_formats.hpp"
#include "core/text.hpp"
#include "loader/file_kinds.hpp"
#include "loader/scene_text.hpp"

namespace ibl::loader {
namespace {

constexpr std::string_view model_scene = R"({
  "environment": {"preset": "studio"},
  "objects": [{"type": "mesh", "name": "model"}]
})";

constexpr std::string_view map_scene = R"({
  "camera": {"position": [0, 0, 8], "fov": 30},
  "objects": [
    {"type": "sphere", "name": "grey", "center": [-2.3, 0, 0], "material": {"type": "diffuse", "color": 0.18}},
    {"type": "sphere", "name": "chrome", "material": {"type": "mirror"}},
    {"type": "sphere", "name": "glass", "center": [2.3, 0, 0], "material": {"type": "glass"}}
  ]
})";

}  // namespace

SceneSource scene_source(const std::filesystem::path& file, const std::vector<Override>& overrides) {
    const FileKind kind = kind_of_file(file);
    const std::uintmax_t size = readable_size(file);
    refuse_foreign_format(file);
    if (kind != FileKind::model && kind != FileKind::map) {
        check_scene_size(size, file);
        return {read_file(file), overrides};
    }
    const bool is_model = kind == FileKind::model;
    SceneSource source{std::string(is_model ? model_scene : map_scene),
                       {{is_model ? "objects.0.file" : "environment.file", to_utf8(file), "as a scene", true}}};
    source.overrides.insert(source.overrides.end(), overrides.begin(), overrides.end());
    return source;
}

}  // namespace ibl::loader
