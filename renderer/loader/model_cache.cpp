#include "loader/model_cache.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "model/poses.hpp"
#include "model/rectangle.hpp"
#include "model/subdivision.hpp"
#include "scene/tiles.hpp"

namespace ibl::loader {

const ModelCache::Entry& ModelCache::load(const std::filesystem::path& file, const Form& form) {
    const auto [place, is_new] = by_file_.try_emplace({resolved(file), form});
    Entry& entry = place->second;
    try {
        if (is_new) {
            std::shared_ptr<const Model> model = budget_.model(file, form.variant, warn_);
            if (form.clip) {
                plays_clips_ = true;
                scene_.timeline.seconds =
                    std::max(scene_.timeline.seconds, model->clips[*form.clip].seconds - form.seconds);
                entry.envelope = envelope_of(model, *form.clip);
                model = posed(model, *form.clip, form.seconds + delay_);
            }
            entry.model = subdivided(model, form.subdivisions, to_utf8(file));
            add_to_scene(entry, to_utf8(file));
            scene_.model_files.push_back(file);
            std::ranges::copy(entry.model->files, std::back_inserter(scene_.model_files));
            std::ranges::copy(entry.model->lookups, std::back_inserter(scene_.lookups));
        }
    } catch (const InputError& error) {
        entry.fault = error.what();
    }
    if (!entry.fault.empty()) throw InputError(entry.fault);
    return entry;
}

const ModelCache::Entry& ModelCache::load(const MeshArrays& arrays, int subdivisions) {
    Entry& entry = by_arrays_[{arrays, subdivisions}];
    if (entry.model) return entry;
    entry.model = subdivided(model_of_arrays(arrays), subdivisions, "triangles");
    add_to_scene(entry, "triangles");
    return entry;
}

const ModelCache::Entry& ModelCache::rectangle() {
    if (rectangle_.model) return rectangle_;
    rectangle_.model = unit_rectangle();
    add_to_scene(rectangle_, "rectangle");
    return rectangle_;
}

void ModelCache::add_to_scene(Entry& entry, const std::string& name) {
    const Model& model = *entry.model;
    for (std::size_t i = 0; i < model.meshes.size(); ++i) triangles_ += std::ssize(model.mesh(i).triangles);
    if (triangles_ > limits::triangles)
        throw InputError(fmt::format("{}: a scene may have at most {} triangles", name, limits::triangles));
    entry.name = name;
    entry.first_mesh = static_cast<std::uint32_t>(scene_.meshes.size());
    entry.first_material = materials_ + 1;
    materials_ += static_cast<std::uint32_t>(model.materials.size());
    for (std::size_t i = 0; i < model.meshes.size(); ++i)
        scene_.meshes.emplace_back(model.holds_mesh(i) ? entry.model : model.original, &model.mesh(i));
    scene_.models.push_back(entry.model);
}

glm::dmat4 ModelCache::flat_transform(const glm::dmat4& flattening, std::uint32_t mesh) {
    const auto [entry, is_new] = planes_.try_emplace(mesh);
    std::optional<MeshPlane>& plane = entry->second;
    if (is_new) plane = plane_of(*scene_.meshes[mesh]);
    if (const std::optional<glm::dmat4> transform = plane ? thickened(flattening, *plane) : std::nullopt)
        return *transform;
    throw InputError(fmt::format("its transform is singular: a scale may be 0 only across a flat mesh, and {}",
                                 plane ? "this one would become a line" : "this one is not flat"));
}

void ModelCache::warn_of_missing_tiles(const Entry& entry, std::uint32_t mesh, const Material& material) {
    for (const auto& [parameter, texture] : material.textures()) {
        if (texture.image->tiles().empty() || !tiles_checked_.emplace(mesh, texture.image.get()).second) continue;
        const std::optional<glm::ivec2> square = square_without_tile(texture, *scene_.meshes[mesh]);
        if (!square) continue;
        const bool has_udim = square->x >= 0 && square->x < 10 && square->y >= 0;
        warn_(fmt::format("{}: faces lie at u {} to {} and v {} to {}, where the texture of their {} has no tile{}",
                          entry.name, square->x, square->x + 1, square->y, square->y + 1, parameter->key,
                          has_udim ? fmt::format(" ({})", 1001 + square->x + 10 * square->y) : ""));
    }
}

void ModelCache::place(const Entry& entry, const Object& object, const std::optional<glm::dmat4>& flattening,
                       const Replacements& replacements, MaterialReader& materials, bool is_hidden) {
    if (std::ssize(scene_.instances) + std::ssize(entry.model->parts) > limits::objects) {
        throw InputError(fmt::format("a scene's models may have at most {} parts in all", limits::objects));
    }
    if (entry.envelope && !flattening) envelopes_[object.id] = {object, entry.envelope};
    for (const Model::Part& part : entry.model->parts) {
        const Material& own = entry.model->materials[part.material].material;
        const std::optional<Material>& replacement = replacements[part.material];
        const std::uint32_t number = entry.first_material + part.material;
        MeshInstance instance{object, entry.first_mesh + part.mesh, replacement ? 0 : number, number, part.motion};
        Material material = replacement ? *replacement : without_idle_volume(own);
        instance.material = materials.intern(material.set("hidden", is_hidden ? 1 : 0));
        warn_of_missing_tiles(entry, instance.mesh, replacement ? *replacement : own);
        if (flattening || part.transform != glm::dmat4(1)) {
            scene_.transforms.push_back(flattening ? flat_transform(*flattening * part.transform, instance.mesh)
                                                   : scene_.transforms[object.transform] * part.transform);
            instance.transform = static_cast<std::uint32_t>(scene_.transforms.size() - 1);
        }
        scene_.instances.push_back(instance);
    }
}

void ModelCache::put_envelopes_in(Scene& outline) const {
    std::erase_if(outline.instances, [&](const MeshInstance& use) { return envelopes_.contains(use.id); });
    for (const auto& [id, envelope] : envelopes_) {
        outline.instances.push_back({envelope.first, static_cast<std::uint32_t>(outline.meshes.size())});
        outline.meshes.push_back(envelope.second);
    }
    std::ranges::stable_sort(outline.instances, {}, &Object::id);
}

void ModelCache::place_lights(const Model& model, const glm::dmat4& above, double factor, double scale) {
    for (const PunctualLight& light : model.lights) {
        if (std::ssize(scene_.lights) == limits::lights)
            throw InputError(fmt::format("a scene may have at most {} lights", limits::lights));
        PunctualLight& placed = scene_.lights.emplace_back(light.moved_by(above));
        const double falloff = light.type == LightType::directional ? 1 : scale * scale;
        placed.intensity = std::min<double>(light.intensity * factor * falloff, limits::largest_radiance);
        if (placed.range) *placed.range *= scale;
        if (placed.direction == glm::dvec3(0)) placed.direction = light.direction;  // it lay across a scale of 0
    }
}

}  // namespace ibl::loader
