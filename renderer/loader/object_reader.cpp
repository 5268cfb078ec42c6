#include "loader/object_reader.hpp"

#include <array>

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "loader/material_reader.hpp"
#include "loader/section.hpp"
#include "loader/wording.hpp"

namespace ibl::loader {
namespace {

enum class ObjectType { sphere, plane };
constexpr auto object_types = std::to_array<std::string_view>({"sphere", "plane"});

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

class ObjectReader {
public:
    ObjectReader(Scene& scene, MaterialReader& materials) : scene_(scene), materials_(materials) {}

    void read_list(const Value& list) {
        if (!list.expect(Kind::list)) return;
        if (std::int64_t{last_id_} + list.size() > limits::objects) {
            return list.fail(fmt::format("a scene may have at most {} objects", limits::objects));
        }
        for (std::uint32_t index = 0; index < list.size(); ++index) read_object(list[index]);
    }

private:
    void read_object(const Value& value) {
        Section section(value);
        const std::optional<Value> type_name = section.require("type", type_advice_);
        const Object object{.id = ++last_id_, .material = materials_.index_of(section.find("material"))};
        if (const std::optional<Value> name = section.find("name")) {
            scene_.names.push_back({object.id, std::string(name->text().value_or(""))});
        }
        if (!type_name) return;
        const std::optional<std::size_t> type = type_name->choice(object_types);
        if (!type) return;
        read_type(*type, section, object);
        section.reject_other_keys(object_types, *type, [this](std::size_t other, Section& probe) {
            Scene unused;
            ObjectReader(unused, materials_).read_type(other, probe, {});
        });
    }

    void read_type(std::size_t type, Section& section, const Object& object) {
        switch (static_cast<ObjectType>(type)) {
        case ObjectType::sphere:
            return scene_.spheres.push_back(read_sphere(section, object));
        case ObjectType::plane:
            return scene_.planes.push_back(read_plane(section, object));
        }
    }

    Scene& scene_;
    MaterialReader& materials_;
    std::uint32_t last_id_ = 0;
    std::string type_advice_ = "it may be " + alternatives(object_types);
};

}  // namespace

void read_objects(const std::optional<Value>& objects, const std::optional<Value>& materials, Scene& scene) {
    MaterialReader material_reader;
    if (materials) material_reader.read_named(*materials);
    if (objects) ObjectReader(scene, material_reader).read_list(*objects);
    scene.materials = material_reader.take_used();
}

}  // namespace ibl::loader
