#include "loader/overrides.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "core/numbers.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "loader/json_parser.hpp"
#include "scene/material_library.hpp"

namespace ibl::loader {
namespace {

std::string_view first_step(std::string_view path) { return path.substr(0, path.find('.')); }

std::string_view after(std::string_view step, std::string_view path) {
    return path.substr(std::min(step.size() + 1, path.size()));
}

/// A name may hold dots, as Blender's `Sphere.001` does, so it is matched against the path and not against a step.
bool starts_with_name(std::string_view path, std::string_view name) {
    return !name.empty() && path.starts_with(name) && (path.size() == name.size() || path[name.size()] == '.');
}

bool is_material_key(std::string_view key) {
    return key == "type" || key == "textures" || key == "preset" ||
           std::ranges::count(parameter_table, key, &ParameterRow::key) > 0;
}

Node parse_value(JsonTree& tree, const Override& change, std::uint32_t place) {
    if (change.value_is_text) return tree.make_text(change.value, place);
    const std::variant<Node, SyntaxFault> parsed = parse_json(change.value, tree, place);
    const Node* json = std::get_if<Node>(&parsed);
    const std::string key = lower_case(change.path.substr(change.path.rfind('.') + 1));
    const bool wants_text =
        key == "file" || key == "folder" || key == "textures" || key == "name" || key == "material" || key == "variant";
    if (json == nullptr || (wants_text && json->kind == Kind::number)) return tree.make_text(change.value, place);
    return *json;
}

/// Walks the path of one override. Each `edit` takes a node and what is left of the path below it.
class Editor {
public:
    Editor(Document& document, const Override& change)
        : document_(document),
          tree_(document.tree()),
          path_(change.path),
          place_(document.add_origin(change.origin.empty() ? change.path + '=' + change.value : change.origin,
                                     change.folder)),
          value_(parse_value(tree_, change, place_)) {}

    void run() {
        if (path_.empty() || path_.starts_with('.') || path_.ends_with('.') || path_.find("..") != std::string::npos) {
            miss_ = "the path has an empty step";
        } else if (static_cast<std::size_t>(std::ranges::count(path_, '.')) >= deepest_nesting) {
            miss_ = "the path has too many steps";
        } else {
            edit(document_.root(), path_);
        }
        document_.origin(place_)->targets = targets_;
        if (targets_ == 0) document_.fail(place_, printable(path_), "matches nothing: " + miss_);
    }

private:
    void edit(Node& node, std::string_view path) {
        if (path.empty()) {
            replace(node, value_);
            ++targets_;
        } else if (node.kind != Kind::list && node.kind != Kind::map) {
            miss_ = fmt::format("{} is a single value", walked(path));
        } else if (first_step(path) == "*") {
            miss_ = fmt::format("{} is empty", walked(path));
            for (std::uint32_t i = 0; i < node.extent.size; ++i) edit(tree_.child(node, i), after("*", path));
        } else if (node.kind == Kind::list) {
            edit_list(node, path);
        } else if (&node == materials()) {
            edit_materials(node, path);
        } else {
            edit_section(node, path);
        }
    }

    void edit_list(Node& list, std::string_view path) {
        const std::string_view step = first_step(path);
        const std::optional<std::uint32_t> index = parse_whole_text<std::uint32_t>(step);
        if (index && *index < list.extent.size) return edit(tree_.child(list, *index), after(step, path));
        if (path == "+") return edit(add_section(list, ""), "");
        if (edit_named(list, path) || edit_named_in_groups(list, path)) return;
        miss_ = index ? fmt::format("{} has {} items, counted from 0", walked(path), list.extent.size)
                      : no_such_name(list, path);
    }

    /// A name finds its object at any depth.
    bool edit_named_in_groups(Node& list, std::string_view path) {
        bool found = false;
        for (std::uint32_t index = 0; index < list.extent.size; ++index) {
            Node* members = tree_.find(tree_.child(list, index), "objects");
            if (members == nullptr || members->kind != Kind::list) continue;
            found |= edit_named(*members, path) || edit_named_in_groups(*members, path);
        }
        return found;
    }

    void edit_materials(Node& map, std::string_view path) {
        for (std::uint32_t index = 0; index < map.extent.size; ++index) spell_out_preset(tree_.child(map, index));
        if (edit_named(map, path)) return;
        // Only what can define a material makes one, or a misspelt name would pass in silence.
        const std::string_view rest = after(first_step(path), path);
        if (rest.empty() || lower_case(rest) == "type") return edit(add_section(map, first_step(path)), rest);
        miss_ = no_such_name(map, path);
    }

    void edit_section(Node& map, std::string_view path) {
        const std::string key = lower_case(first_step(path));
        const std::string_view rest = after(key, path);
        if (&map == tree_.find(document_.root(), "environment")) forget_rivals(map, key, {"file", "color", "preset"});
        if (rest.empty() && lower_case(path_).starts_with("environment.panels.")) {
            forget_rivals(map, key, {"direction", "highlight"});
            forget_rivals(map, key, {"color", "temperature"});
        }
        if (&map == tree_.find(document_.root(), "camera") && rest.empty()) forget_other_placements(map, key);
        Node* member = tree_.find(map, key);
        if (member == nullptr && rest == "+") member = &tree_.add_member(map, key, Node(place_, Kind::list));
        if (key == "edit" && path_.starts_with("objects.*.") && !is_mesh(map)) {
            miss_ = "the scene has no model";
            return;
        }
        if (key == "edit" && !rest.empty() && (member == nullptr || member->kind == Kind::map))
            return edit_model_material(member != nullptr ? *member : add_section(map, first_step(path)), rest);
        if (member == nullptr) {
            const bool needs_list =
                key == "objects" || first_step(rest) == "*" || parse_whole_text<std::uint32_t>(first_step(rest));
            if (needs_list && !rest.empty()) {
                miss_ = fmt::format("the scene does not give {}; set it as a whole", walked(rest));
                return;
            }
            member = &add_section(map, first_step(path));
        }
        if (key == "material" && member->kind == Kind::text && !rest.empty()) copy_named_material(*member);
        edit(*member, rest);
    }

    bool is_mesh(const Node& object) {
        const Node* type = tree_.find(object, "type");
        return type != nullptr && type->kind == Kind::text && lower_case(tree_.text(*type)) == "mesh";
    }

    /// Of keys that exclude each other, the last wins.
    void forget_rivals(Node& map, std::string_view key, std::initializer_list<std::string_view> rivals) {
        if (std::ranges::count(rivals, key) == 0) return;
        for (const std::string_view other : rivals) {
            if (other != key) tree_.remove_member(map, other);
        }
    }

    /// Of the three ways to place a camera, the last wins.
    void forget_other_placements(Node& camera, std::string_view key) {
        if (key == "fov" || key == "view_height") tree_.remove_member(camera, "intrinsics");
        if (key != "orbit" && key != "matrix" && key != "position") return;
        for (const std::string_view other : {"orbit", "matrix", "position", "target", "up"}) {
            const bool goes_with_it = other == key || (key == "position" && (other == "target" || other == "up"));
            if (!goes_with_it) tree_.remove_member(camera, other);
        }
    }

    /// In a mesh's `edit`, `*` is a name like any other, and a new name runs up to the key of a material: the
    /// last step if that is one, since a name may hold such a word too, and otherwise the first.
    void edit_model_material(Node& map, std::string_view path) {
        std::string_view rest = after(first_step(path), path);
        while (!rest.empty() && !is_material_key(lower_case(first_step(rest)))) rest = after(first_step(rest), rest);
        if (const std::size_t dot = path.rfind('.'); dot != std::string_view::npos) {
            const std::string_view last = path.substr(dot + 1);
            // A single value is that of a key, even of a mistyped one.
            if (is_material_key(lower_case(last)) || (rest.empty() && value_.kind != Kind::map)) rest = last;
        }
        const std::string_view name = rest.empty() ? path : path.substr(0, path.size() - rest.size() - 1);
        for (std::uint32_t index = 0; index < map.extent.size; ++index) {
            if (Node& child = tree_.child(map, index); name_of(map, child) == name) return edit(child, rest);
        }
        edit(add_section(map, name), rest);
    }

    /// Edits the children with the longest name that starts `path`. False if there is none.
    bool edit_named(Node& parent, std::string_view path) {
        std::string_view longest;
        for (const Node& child : tree_.children(parent)) {
            const std::string_view name = name_of(parent, child);
            if (name.size() > longest.size() && starts_with_name(path, name)) longest = path.substr(0, name.size());
        }
        if (longest.empty()) return false;
        for (std::uint32_t index = 0; index < parent.extent.size; ++index) {
            Node& child = tree_.child(parent, index);
            if (name_of(parent, child) == longest) edit(child, after(longest, path));
        }
        return true;
    }

    std::string_view name_of(const Node& parent, const Node& child) {
        if (parent.kind == Kind::map) return tree_.key(child).spelling;
        const Node* name = tree_.find(child, "name");
        return name != nullptr && name->kind == Kind::text ? tree_.text(*name) : "";
    }

    std::string no_such_name(const Node& parent, std::string_view path) {
        std::vector<std::string_view> names;
        for (const Node& child : tree_.children(parent)) {
            if (const std::string_view name = name_of(parent, child); !name.empty()) names.push_back(name);
        }
        return fmt::format("nothing in {} is named {}{}", walked(path), in_quotes(first_step(path)),
                           suggestion(first_step(path), names));
    }

    /// Gives an object its own copy of the material that it names, so that the others keep theirs.
    void copy_named_material(Node& name) {
        if (const Node* map = materials(); named_materials_.empty() && map != nullptr && map->kind == Kind::map) {
            for (const Node& material : tree_.children(*map))
                named_materials_.emplace(name_of(*map, material), material);
        }
        document_.note_material_named(tree_.text(name));
        const auto found = named_materials_.find(tree_.text(name));
        if (found != named_materials_.end()) replace(name, found->second);
        spell_out_preset(name);
    }

    /// So that a material that is given as just a preset's name can take keys.
    void spell_out_preset(Node& material) {
        if (material.kind != Kind::text || find_library_material(tree_.text(material)) == nullptr) return;
        const Node name = material;
        replace(material, Node(name.place, Kind::map));
        tree_.add_member(material, "preset", name);
    }

    void replace(Node& node, const Node& value) {
        const std::uint32_t key = node.key;
        node = tree_.clone(value);
        node.key = key;
    }

    Node& add_section(Node& map, std::string_view key) { return tree_.add_member(map, key, Node(place_, Kind::map)); }

    const Node* materials() { return tree_.find(document_.root(), "materials"); }

    /// The part of the path before `rest`.
    std::string walked(std::string_view rest) const {
        return rest.size() == path_.size() ? "the scene" : printable(path_.substr(0, path_.size() - rest.size() - 1));
    }

    Document& document_;
    JsonTree& tree_;
    std::string_view path_;
    std::uint32_t place_;
    Node value_;
    std::unordered_map<std::string_view, Node> named_materials_;
    std::size_t targets_ = 0;
    std::string miss_;  ///< why the path last led nowhere
};

}  // namespace

void apply_override(Document& document, const Override& change) { Editor(document, change).run(); }

}  // namespace ibl::loader
