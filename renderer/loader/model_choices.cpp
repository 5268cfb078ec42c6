#include "loader/model_choices.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "loader/material_edit.hpp"

namespace ibl::loader {
namespace {

void fail_as_unknown(const Value& place, std::string_view noun, std::string_view name,
                     const std::vector<std::string>& known) {
    constexpr std::size_t most_named = 100;
    std::string list = known.empty() ? "none with a name" : "";
    for (std::size_t i = 0; i < std::min(known.size(), most_named); ++i)
        list += (i == 0 ? "" : ", ") + in_quotes(known[i]);
    if (known.size() > most_named) list += fmt::format(" and {} more", known.size() - most_named);
    place.fail(fmt::format("unknown {} {}; the model has {}", noun, in_quotes(name), list));
}

bool is_among(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

const Model::Camera* find_camera(const Value& choice, const std::vector<Model::Camera>& cameras) {
    std::string name;
    if (choice.node().kind == Kind::number) {
        const std::optional<double> index = choice.whole_number({0, 1e9});
        if (!index) return nullptr;
        name = std::to_string(static_cast<int>(*index));
    } else {
        const std::optional<std::string_view> text = choice.text();
        if (!text) return nullptr;
        name = *text;
        for (const auto label : {&Model::Camera::name, &Model::Camera::node_name}) {
            const auto found = std::ranges::find(cameras, name, label);
            if (found != cameras.end() && !name.empty()) return &*found;
        }
    }
    if (const auto index = parse_whole_text<std::size_t>(name); index && *index < cameras.size())
        return &cameras[*index];
    std::vector<std::string> names(cameras.size());
    std::ranges::transform(cameras, names.begin(), &Model::Camera::name);
    fail_as_unknown(choice, "camera", name, names);
    return nullptr;
}

/// Empty if it has none.
std::string_view fault_of_camera(const Model::Camera& camera) {
    if (!camera.transform) return "is on no node of the model's scene";
    const glm::dmat4& axes = *camera.transform;
    const double sine =
        glm::length(glm::cross(glm::normalize(glm::dvec3(axes[1])), glm::normalize(glm::dvec3(axes[2]))));
    const bool is_placed = sine > 1e-6 && glm::length(glm::dvec3(axes[3])) <= limits::largest_length;  // NaN is not
    if (!is_placed) return "has a transform that is singular or out of range";
    if (camera.is_orthographic) {
        const bool fits = camera.view_height >= length_range.low && camera.view_height <= length_range.high;
        return fits ? "" : "needs a ymag above 0";
    }
    return camera.fov > 0 && camera.fov < 180 ? "" : "needs a yfov above 0 and below pi";
}

void apply_edit(const Value& keys, const Model& model, MaterialReader& reader, Replacements& replacements) {
    const auto material_at = [&](std::size_t i) { return replacements[i].value_or(model.materials[i].material); };
    std::vector<std::size_t> targets;
    for (std::size_t i = 0; i < model.materials.size(); ++i) {
        if (keys.key() == "*" || keys.key() == model.materials[i].name) targets.push_back(i);
    }
    if (targets.empty() && !is_among(model.names.materials, keys.key()))
        return fail_as_unknown(keys, "material", keys.key(), model.names.materials);

    // Among several types, and for a material of another variant, any key will do. `pbr` has them all.
    MaterialType type = targets.empty() ? MaterialType::pbr : material_at(targets.front()).type();
    if (std::ranges::any_of(targets, [&](std::size_t i) { return material_at(i).type() != type; }))
        type = MaterialType::pbr;
    check_edit(keys, type, reader);
    for (const std::size_t i : targets) replacements[i] = edited(material_at(i), keys, reader);
}

}  // namespace

void check_variant(const Value& name, const Model& model) {
    const std::optional<std::string_view> text = name.text();
    if (text && !is_among(model.names.variants, *text)) fail_as_unknown(name, "variant", *text, model.names.variants);
}

std::optional<std::size_t> choose_clip(const std::optional<Value>& choice, const std::optional<Value>& time,
                                       const Model& model) {
    if (!choice && !time) return std::nullopt;
    std::vector<std::string> names(model.clips.size());
    std::ranges::transform(model.clips, names.begin(), &Model::Clip::name);
    const bool is_index = !choice || choice->node().kind == Kind::number;
    const std::string name = is_index ? fmt::format("{:.0f}", choice ? choice->whole_number({0, 1e9}).value_or(0) : 0.0)
                                      : std::string(choice->text().value_or(""));
    if (const auto found = std::ranges::find(names, name); !is_index && found != names.end())
        return found - names.begin();
    if (const auto index = parse_whole_text<std::size_t>(name); index && *index < names.size()) return index;

    const Value& asking = choice ? *choice : time.value();
    Document::Origin* origin = asking.document().origin(asking.node().place);
    for (const std::optional<Value>& key : {choice, time}) {
        if (key) key->document().note_passed_over(&key->node());
    }
    if (origin != nullptr && ++origin->misfits < origin->targets) return std::nullopt;
    if (names.empty()) {
        asking.fail("the model has no animation");
    } else {
        fail_as_unknown(asking, "animation", name, names);
    }
    return std::nullopt;
}

std::optional<Model::Camera> choose_camera(const Value& choice, const Model& model, const glm::dmat4& above) {
    const Model::Camera* found = find_camera(choice, model.cameras);
    if (found == nullptr) return {};
    Model::Camera camera = *found;
    if (camera.transform) camera.transform = above * *camera.transform;
    const std::string_view fault = fault_of_camera(camera);
    if (fault.empty()) return camera;
    choice.fail(fmt::format("the camera {} {}", in_quotes(camera.name), fault));
    return {};
}

Material without_idle_volume(Material material) {
    // Of the formats, only glTF gives a priority, with which other volumes would take the surface away.
    if (material.number("solid") == 0 || material.is_initial("priority")) return material;
    const bool is_metal = material.number("metallic") == 1 && material.texture("metallic") == nullptr;
    if (!is_metal && (material.number("transmission") > 0 || material.number("diffuse_transmission") > 0))
        return material;
    for (const Parameter parameter :
         std::initializer_list<Parameter>{"solid", "priority", "dispersion", "attenuation_distance"})
        material.set(parameter, parameter->initial);
    return material.set("attenuation_color", Color(1));
}

void apply_edits(const Value& edits, const Model& model, MaterialReader& reader, Replacements& replacements) {
    if (!edits.expect(Kind::map)) return;
    const Replacements from_scene = replacements;
    std::set<std::string_view> seen;
    // What is said of one material wins over what is said of all.
    for (const bool of_all : {true, false}) {
        for (std::uint32_t index = 0; index < edits.size(); ++index) {
            const Value edit = edits[index];
            if ((edit.key() == "*") != of_all) continue;
            if (!seen.insert(edit.key()).second) edit.fail("duplicate key; keep one of the two");
            apply_edit(edit, model, reader, replacements);
        }
    }
    for (std::size_t i = 0; i < replacements.size(); ++i) {
        if (replacements[i] && !from_scene[i]) replacements[i] = without_idle_volume(*replacements[i]);
    }
}

}  // namespace ibl::loader
