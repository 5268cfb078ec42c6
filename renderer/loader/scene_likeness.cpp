#include "loader/scene_likeness.hpp"

#include <algorithm>

#include "ibl/error.hpp"
#include "loader/document.hpp"
#include "loader/stand_ins.hpp"

namespace ibl {

SceneLikeness scene_likeness(const std::filesystem::path& file) try {
    using loader::Kind;
    using loader::Node;
    loader::Document document(loader::scene_source(file, {}).text, file, Observer().warn);
    loader::JsonTree& tree = document.tree();
    const Node& root = document.root();
    const auto has_any = [&](const Node* map, std::initializer_list<std::string_view> keys) {
        return map != nullptr && std::ranges::any_of(keys, [&](auto key) { return tree.find(*map, key) != nullptr; });
    };
    const Node* objects = tree.find(root, "objects");
    const bool has_objects = objects != nullptr && objects->kind == Kind::list && objects->extent.size > 0 &&
                             has_any(&tree.child(*objects, 0), {"type"}) &&
                             has_any(&tree.child(*objects, 0), {"file", "material", "center", "radius", "objects"});
    if (has_objects || has_any(tree.find(root, "environment"), {"file", "color"})) return SceneLikeness::plain;
    const bool is_empty = (root.kind != Kind::map && root.kind != Kind::list) || root.extent.size == 0;
    return is_empty || has_any(&root, {"camera", "film", "render", "environment", "materials", "objects", "lights"})
               ? SceneLikeness::doubtful
               : SceneLikeness::none;
} catch (const InputError&) {
    return SceneLikeness::doubtful;
}

}  // namespace ibl
