#include "loader/scene_printer.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace ibl::loader {
namespace {

using Printed = nlohmann::ordered_json;

Printed printed_number(double number) {
    const bool is_whole =
        number == std::floor(number) && std::abs(number) < 1e15 && (number != 0 || !std::signbit(number));
    return is_whole ? Printed(static_cast<std::int64_t>(number)) : Printed(number);
}

Printed printed(Document& document, const Node& node) {
    const Document::Notes& notes = document.notes();
    const JsonTree& tree = document.tree();
    if (const auto file = notes.files.find(&node); file != notes.files.end())
        return to_utf8(std::filesystem::weakly_canonical(std::filesystem::absolute(file->second).parent_path()) /
                       file->second.filename());
    if (node.kind == Kind::boolean) return node.number != 0;
    if (node.kind == Kind::number) return printed_number(node.number);
    if (node.kind == Kind::text) return tree.text(node);
    if (node.kind == Kind::null) return nullptr;
    Printed all = node.kind == Kind::list ? Printed::array() : Printed::object();
    for (const Node& child : tree.children(node)) {
        if (node.kind == Kind::list) {
            all.push_back(printed(document, child));
        } else if (const auto found = notes.directions.find(&child); found != notes.directions.end()) {
            all["direction"] = {printed_number(found->second.x), printed_number(found->second.y)};
        } else if (!notes.passed_over.contains(&child)) {
            all[tree.key(child).spelling] = printed(document, child);
        }
    }
    return all;
}

Printed printed_camera(const Camera& camera) {
    const auto triple = [](const glm::dvec3& v) {
        return Printed{printed_number(v.x), printed_number(v.y), printed_number(v.z)};
    };
    Printed keys{{"type", projection_names[static_cast<std::size_t>(camera.type)]},
                 {"position", triple(camera.position)},
                 {"target", triple(camera.target)},
                 {"up", triple(camera.up)}};
    if (camera.type == Projection::perspective) keys["fov"] = printed_number(camera.fov);
    if (camera.type == Projection::orthographic) keys["view_height"] = camera.view_height;
    if (camera.aperture > 0) keys["aperture"] = camera.aperture;
    if (camera.focus_distance) keys["focus_distance"] = *camera.focus_distance;
    return keys;
}

}  // namespace

std::string print_document(Document& document, const Camera* camera) {
    if (camera != nullptr) document.note_passed_over(document.tree().find(document.root(), "camera"));
    document.note_passed_over(document.tree().find(document.root(), "$schema"));
    Printed scene = printed(document, document.root());
    if (camera != nullptr) scene["camera"] = printed_camera(*camera);
    return scene.dump(2, ' ', false, Printed::error_handler_t::replace);
}

}  // namespace ibl::loader
