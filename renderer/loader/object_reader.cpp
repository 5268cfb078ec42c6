#include "loader/object_reader.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "loader/idle_materials.hpp"
#include "loader/material_reader.hpp"
#include "loader/model_fit.hpp"
#include "loader/section.hpp"
#include "loader/transform_reader.hpp"
#include "scene/material_traits.hpp"

namespace ibl::loader {
namespace {

enum class ObjectType { sphere, plane, mesh, group, rectangle };
constexpr auto object_types = std::to_array<std::string_view>({"sphere", "plane", "mesh", "group", "rectangle"});

Sphere read_sphere(Section& section, const Object& object) {
    Sphere sphere{object};
    section.vector("center", sphere.center);
    section.number("radius", sphere.radius, length_range);
    return sphere;
}

Plane read_plane(Section& section, const Object& object) {
    Plane plane{object};
    section.vector("point", plane.point);
    section.vector("normal", plane.normal);
    if (glm::length(plane.normal) < limits::smallest_length) {
        section.fail_together({"normal"}, "must not be zero, which has no direction");
    }
    return plane;
}

std::optional<MeshArrays> read_mesh_arrays(Section& section) {
    MeshArrays arrays{};
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        const std::string_view key = mesh_array_keys[i];
        const std::optional<Value> value =
            i < 2 ? section.require(key, "a mesh of arrays needs it") : section.find(key);
        arrays[i] = value ? value->array().get() : nullptr;
        if (value && arrays[i] == nullptr) value->fail_as_not("an array");
    }
    if (section.find("file"))
        section.fail_together({"file", "positions"}, R"(give either "file" or "positions", not both)");
    return arrays[0] != nullptr && arrays[1] != nullptr ? std::optional(arrays) : std::nullopt;
}

std::optional<UpAxis> read_up(Section& section) {
    const std::optional<Value> value = section.find("up");
    const auto axis = value ? value->choice(std::to_array<std::string_view>({"y", "z"})) : std::nullopt;
    return axis ? std::optional(static_cast<UpAxis>(*axis)) : std::nullopt;
}

/// What an object takes from the groups around it.
struct Surroundings {
    std::uint32_t transform = 0;
    std::optional<Material> material;
    int depth = 0;
    /// Stands for `transform` where that flattens space, since all of a scene's own have an inverse.
    std::optional<glm::dmat4> flattening;
    bool is_hidden = false;
};

class ObjectReader {
public:
    ObjectReader(Scene& scene, MaterialReader& materials, ModelCache& models)
        : scene_(scene), materials_(materials), models_(models) {}

    void read_list(const Value& list, const Surroundings& around) {
        if (!list.expect(Kind::list)) return;
        if (around.depth > limits::group_depth) {
            return list.fail(fmt::format("groups may be nested at most {} deep", limits::group_depth));
        }
        if (std::int64_t{last_id_} + list.size() > limits::objects) {
            return list.fail(fmt::format("a scene may have at most {} objects", limits::objects));
        }
        for (std::uint32_t index = 0; index < list.size(); ++index) read_object(list[index], around);
    }

private:
    void read_object(const Value& value, Surroundings around) {
        Section section(value);
        const std::optional<Value> type_name = section.require("type", type_advice_);
        if (const std::optional<Value> material = section.find("material"))
            around.material = materials_.read(*material);
        const std::optional<Value> transform = section.find("transform");
        const std::optional<Value> name = section.find("name");
        const std::string_view name_text = name ? name->text().value_or("") : "";
        const std::optional<std::size_t> type = type_name ? type_name->choice(object_types) : std::nullopt;
        const bool may_flatten = type && object_types[*type] != "sphere" && object_types[*type] != "plane";
        bool is_visible = true;
        section.boolean("visible", is_visible);
        around.is_hidden |= !is_visible;
        if (transform) enter(read_transform(*transform, matrix_of(around), may_flatten), around);
        if (!type) return;
        if (around.flattening && !may_flatten && !transform)
            type_name->fail("its group's transform is singular, which only a flat mesh can bear");
        takes_arrays_ = !value.document().arrays().empty();
        read_type(*type, section, around, name_text);
        section.reject_other_keys(object_types, *type, [this](std::size_t other, Section& probe) {
            Scene unused_scene;
            MaterialReader unused_materials(models_.budget());
            ObjectReader reader(unused_scene, unused_materials, models_);
            reader.is_probe_ = true;
            reader.read_type(other, probe, {}, "");
        });
    }

    glm::dmat4 matrix_of(const Surroundings& around) const {
        return around.flattening.value_or(scene_.transforms[around.transform]);
    }

    void enter(const glm::dmat4& transform, Surroundings& around) {
        if (around.flattening || flattens_space(transform)) {
            around.flattening = transform;
            return;
        }
        scene_.transforms.push_back(transform);
        around.transform = static_cast<std::uint32_t>(scene_.transforms.size() - 1);
    }

    void read_type(std::size_t type, Section& section, const Surroundings& around, std::string_view name) {
        switch (static_cast<ObjectType>(type)) {
        case ObjectType::sphere:
            return scene_.spheres.push_back(read_sphere(section, new_object(around, name)));
        case ObjectType::plane:
            return scene_.planes.push_back(read_plane(section, new_object(around, name)));
        case ObjectType::mesh:
            return read_mesh(section, new_object(around, name), around);
        case ObjectType::rectangle:
            return read_rectangle(section, new_object(around, name), around);
        case ObjectType::group:
            if (const std::optional<Value> members = section.require("objects", "a group is a list of objects")) {
                read_list(*members,
                          {around.transform, around.material, around.depth + 1, around.flattening, around.is_hidden});
            }
        }
    }

    void read_rectangle(Section& section, Object object, Surroundings around) {
        glm::dvec3 size(1);
        const std::optional<Value> sides = section.find("size");
        if (sides && (sides->node().kind != Kind::list || sides->size() != 2)) {
            sides->fail_as_not("two numbers: the width and the height");
        } else if (sides) {
            size = {(*sides)[0].number(length_range).value_or(1), (*sides)[1].number(length_range).value_or(1), 1};
        }
        if (is_probe_) return;
        size.z = std::sqrt(size.x * size.y);  // so that a tiny one does not pass for a singular transform
        enter(glm::scale(matrix_of(around), size), around);
        object.transform = around.transform;
        Material material = around.material.value_or(Material());
        if (emits(material)) material.set("emits_forwards", 1);
        try {
            models_.place(models_.rectangle(), object, around.flattening, {material}, materials_, around.is_hidden);
        } catch (const InputError& error) {
            section.value().fail(error.what());
        }
    }

    void read_mesh(Section& section, Object object, Surroundings around) {
        const std::optional<Value> positions = takes_arrays_ ? section.find("positions") : std::nullopt;
        const std::optional<Value> name =
            positions ? positions : section.require("file", "a model, such as a .gltf, .glb, .obj or .ply");
        const std::optional<MeshArrays> arrays = positions ? read_mesh_arrays(section) : std::nullopt;
        const std::optional<std::filesystem::path> file = name && !positions ? name->file() : std::nullopt;
        double lights = 1;
        section.number("lights", lights, radiance_range);
        ModelCache::Form form;
        section.number("subdivide", form.subdivisions, {0, 10});
        section.number("time", form.seconds, {-1e9, 1e9});
        bool normalizes = false;
        section.boolean("normalize", normalizes);
        const std::optional<UpAxis> up = read_up(section);
        const std::optional<Value> animation = section.find("animation");
        const std::optional<Value> variant = section.find("variant");
        const std::optional<Value> edits = section.find("edit");
        const std::optional<Value> camera = section.find("camera");
        if (!file && !arrays) return;
        form.variant = variant ? variant->text().value_or("") : "";
        if (models_.budget().is_listing()) return list_textures(file, form.variant, edits);
        try {
            const std::optional<Value> time = section.find("time");
            // It is held until the pose holds it.
            const auto at_rest = file && (animation || time)
                                     ? models_.budget().model(*file, form.variant, Observer().warn)
                                     : std::make_shared<const Model>();
            form.clip = choose_clip(animation, time, *at_rest);
            const auto& entry = arrays ? models_.load(*arrays, form.subdivisions) : models_.load(*file, form);
            const Model& model = *entry.model;
            const ModelFit fit = fit_model(entry, up, normalizes);
            if (fit.transform != glm::dmat4(1)) enter(matrix_of(around) * fit.transform, around);
            object.transform = around.transform;
            if (variant) check_variant(*variant, model);
            if (camera) take_camera(*camera, model, matrix_of(around));
            Replacements replacements;
            for (const Model::NamedMaterial& own : model.materials)
                replacements.push_back(around.material ? around.material : materials_.named(own.name));
            if (edits) apply_edits(*edits, model, materials_, replacements);
            models_.place(entry, object, around.flattening, replacements, materials_, around.is_hidden);
            if (lights > 0) models_.place_lights(model, matrix_of(around), lights, fit.scale);
        } catch (const InputError& error) {
            (arrays ? section.value() : *name).fail(error.what());
        }
    }

    /// For the budget of textures, without the model.
    void list_textures(const std::optional<std::filesystem::path>& file, const std::string& variant,
                       const std::optional<Value>& edits) {
        if (file) models_.budget().model(*file, variant, Observer().warn);
        if (!edits || !edits->expect(Kind::map)) return;
        for (std::uint32_t index = 0; index < edits->size(); ++index) {
            const Value edit = (*edits)[index];
            Section keys(edit);
            Material material(MaterialType::pbr);
            materials_.read_keys(keys, material);
        }
    }

    void take_camera(const Value& choice, const Model& model, const glm::dmat4& above) {
        if (models_.camera()) return choice.fail("an earlier mesh gives the camera already");
        choice.document().note_passed_over(&choice.node());
        models_.camera() = choose_camera(choice, model, above);
    }

    Object new_object(const Surroundings& around, std::string_view name) {
        ++last_id_;
        if (!name.empty()) scene_.names.push_back({last_id_, std::string(name)});
        return {
            .id = last_id_,
            .material = materials_.intern(around.material.value_or(Material()).set("hidden", around.is_hidden ? 1 : 0)),
            .transform = around.transform};
    }

    Scene& scene_;
    MaterialReader& materials_;
    ModelCache& models_;
    bool takes_arrays_ = false;  ///< a scene file has none to name
    bool is_probe_ = false;      ///< it only finds out which keys a type has
    std::uint32_t last_id_ = 0;
    std::string type_advice_ = "it may be " + alternatives(object_types);
};

}  // namespace

void read_objects(const std::optional<Value>& objects, const std::optional<Value>& materials, Scene& scene,
                  ModelCache& models) {
    MaterialReader material_reader(models.budget());
    if (materials) material_reader.read_named(*materials);
    if (objects) ObjectReader(scene, material_reader, models).read_list(*objects, {});
    if (materials) warn_of_idle_materials(*materials, scene);
    scene.materials = material_reader.take_used();
    for (const std::filesystem::path& file : material_reader.textures().files()) scene.model_files.push_back(file);
    for (const FileLookup& lookup : material_reader.textures().lookups()) scene.lookups.push_back(lookup);
}

}  // namespace ibl::loader
