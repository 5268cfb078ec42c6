#include "job/shot/surface_layers.hpp"

#include <numeric>

#include <nlohmann/json.hpp>

#include "core/layer_table.hpp"
#include "job/shot/flow.hpp"

namespace ibl {
namespace {

using NumberedNames = std::map<std::string, std::string>;

void add_surface_layer(const LayerRow& row, BulkVector<float> values, Image& image) {
    const std::string name(row.stored_name);
    std::vector<std::string> channels;
    for (const char component : row.components) channels.push_back(name + '.' + component);
    if (channels.empty()) channels.push_back(name);
    image.layers.push_back(
        {name, std::move(channels), std::move(values), row.name != "albedo" && row.name != "normal"});
}

/// `numbers` has one for each shape.
void add_number_layer(const LayerRow& row, const BulkVector<std::uint32_t>& numbers, const FirstSurfaces& seen,
                      Image& image) {
    BulkVector<float> values(seen.size());
    std::ranges::transform(seen, values.begin(), [&](const kernel::FirstSurface& own) {
        return own.shape < 0 ? 0 : static_cast<float>(numbers[own.shape]);
    });
    add_surface_layer(row, std::move(values), image);
}

std::string names_as_json(const NumberedNames& names) {
    return nlohmann::json(names).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<std::uint32_t> shapes_in_scene_order(const BulkVector<std::uint32_t>& ids) {
    std::vector<std::uint32_t> shapes(ids.size());
    std::iota(shapes.begin(), shapes.end(), 0);
    std::ranges::stable_sort(shapes, {}, [&](std::uint32_t shape) { return ids[shape]; });
    return shapes;
}

/// By their first use. A scene's equal materials are one, but a model's stay apart.
BulkVector<std::uint32_t> number_materials(const Scene& scene, const Geometry& geometry,
                                           std::span<const std::uint32_t> order, NumberedNames& names) {
    std::vector<std::string_view> own_names{""};
    for (const auto& model : scene.models) {
        for (const Model::NamedMaterial& material : model->materials) own_names.emplace_back(material.name);
    }
    BulkVector<std::uint32_t> numbers = for_each_shape(scene, geometry, &Object::material);
    const std::size_t first_instance = numbers.size() - scene.instances.size();
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> known;
    for (const std::uint32_t shape : order) {
        const std::uint32_t own = shape < first_instance ? 0 : scene.instances[shape - first_instance].own_material;
        const std::uint32_t of_scene = own == 0 ? numbers[shape] : 0;
        numbers[shape] = known.try_emplace({of_scene, own}, static_cast<std::uint32_t>(known.size() + 1)).first->second;
        if (!own_names[own].empty()) names[std::to_string(numbers[shape])] = own_names[own];
    }
    return numbers;
}

}  // namespace

bool wants_surfaces(const RenderOptions& options) { return wants_layers_of(LayerSource::first_surfaces, options); }

void add_surface_layers(const FirstSurfaces& seen, const RenderOptions& options, const Scene& scene, const Stage& stage,
                        Image& image) {
    const auto add_if_chosen = [&](const LayerRow& row, auto member) {
        if (row.is_chosen(options)) add_surface_layer(row, values_of(seen, member), image);
    };
    add_if_chosen(layer_row("albedo"), &kernel::FirstSurface::albedo);
    add_if_chosen(layer_row("normal"), &kernel::FirstSurface::normal);
    add_if_chosen(layer_row("depth"), &kernel::FirstSurface::depth);
    add_if_chosen(layer_row("roughness"), &kernel::FirstSurface::roughness);
    add_if_chosen(layer_row("metallic"), &kernel::FirstSurface::metallic);
    add_if_chosen(layer_row("mask"), &kernel::FirstSurface::mask);
    if (options.layers.position) add_surface_layer(layer_row("position"), positions_of(seen, scene), image);
    if (options.layers.flow) add_surface_layer(layer_row("flow"), flow_of(seen, scene, stage), image);
    const Geometry& geometry = stage.geometry();
    const BulkVector<std::uint32_t> ids = for_each_shape(scene, geometry, &Object::id);
    if (constexpr LayerRow id = layer_row("id"); id.is_chosen(options)) {
        add_number_layer(id, ids, seen, image);
        NumberedNames names;
        for (const ObjectName& object : scene.names) names[std::to_string(object.id)] = object.name;
        image.attributes["ibl:objectNames"] = names_as_json(names);
    }
    constexpr LayerRow material = layer_row("material");
    constexpr LayerRow part = layer_row("part");
    if (!material.is_chosen(options) && !part.is_chosen(options)) return;
    const std::vector<std::uint32_t> order = shapes_in_scene_order(ids);
    if (material.is_chosen(options)) {
        NumberedNames names;
        add_number_layer(material, number_materials(scene, geometry, order, names), seen, image);
        image.attributes["ibl:materialNames"] = names_as_json(names);
    }
    if (part.is_chosen(options)) {
        BulkVector<std::uint32_t> numbers(order.size());
        for (std::uint32_t place = 0; place < order.size(); ++place) numbers[order[place]] = place + 1;
        add_number_layer(part, numbers, seen, image);
    }
}

}  // namespace ibl
