#include "prepare/shape_index.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace ibl {
namespace {

BulkVector<BvhItem> boxes_of_round_shapes(const Geometry& geometry) {
    BulkVector<BvhItem> items;
    items.reserve(geometry.first_plane() + geometry.instances.traced.size());
    const auto add = [&](const Box& box) { items.push_back({box, static_cast<std::uint32_t>(items.size())}); };
    for (const glm::vec4& sphere : geometry.spheres) add(box_around(glm::vec3(sphere), glm::dvec3(sphere.w)));
    for (const kernel::Placement& ellipsoid : geometry.ellipsoids) add(box_around_ellipsoid(ellipsoid));
    return items;
}

glm::vec4 sieve_bound(const Geometry& geometry, const BvhItem& item) {
    const glm::dvec4 sphere = item.index < geometry.spheres.size()
                                  ? geometry.spheres[item.index]
                                  : glm::vec4(item.box.center(), glm::distance(item.box.low, item.box.high) / 2);
    const glm::dvec3 center(sphere);
    constexpr double margin = SIEVE_MARGIN;
    return {center, (1 + margin) * sphere.w * sphere.w - (1 - margin) * glm::dot(center, center)};
}

kernel::Cluster cluster_of(const Geometry& geometry, std::span<const BvhItem> items) {
    kernel::Cluster cluster{};
    Box box;
    for (const BvhItem& item : items) {
        box.grow(item.box);
        cluster.bounds[cluster.size] = sieve_bound(geometry, item);
        cluster.shapes[cluster.size++] = static_cast<int>(item.index);
    }
    cluster.low = {box.low, 0};
    cluster.high = {box.high, 0};
    return cluster;
}

/// The leaves of a tree, without the tree. None if they would be too many.
BulkVector<kernel::Cluster> clusters_of(const Geometry& geometry, std::span<BvhItem> items) {
    if (items.empty() || items.size() > std::size_t{kernel::MOST_CLUSTERS} * kernel::CLUSTER_CAPACITY) return {};
    if (items.size() <= kernel::CLUSTER_CAPACITY) return {cluster_of(geometry, items)};
    // Testing a box costs about as much as sifting a shape, so the best size grows as the root of their number.
    const auto size = std::min<std::size_t>(std::lround(1.3 * std::sqrt(items.size())), kernel::CLUSTER_CAPACITY);
    BulkVector<kernel::Cluster> clusters;
    BulkVector<kernel::BvhNode> unwanted;
    const auto add_cluster = [&](std::span<const BvhItem> leaf) {
        clusters.push_back(cluster_of(geometry, leaf));
        return 0;
    };
    build_bvh(items, size, add_cluster, unwanted);
    if (clusters.size() > kernel::MOST_CLUSTERS) clusters.clear();
    return clusters;
}

}  // namespace

void index_shapes(Geometry& geometry) {
    kernel::ShapeIndex& index = geometry.index;
    BulkVector<BvhItem> items = boxes_of_round_shapes(geometry);
    geometry.clusters = clusters_of(geometry, items);
    index.clusters = static_cast<int>(geometry.clusters.size());
    if (index.clusters > 0) items.clear();
    geometry.steps_of_dearest_ray = index.clusters + index.planes;

    for (const BvhItem& instance : geometry.instances.traced)
        items.push_back({instance.box, instance.index + geometry.first_instance()});
    if (items.empty()) return;
    Box box;
    for (const BvhItem& item : items) box.grow(item.box);
    index.tree_low = {box.low, 0};
    index.tree_high = {box.high, 0};
    if (items.size() == 1 && !geometry.instances.traced.empty()) {
        index.root = static_cast<int>(geometry.instances.traced[0].index);
        geometry.steps_of_dearest_ray += geometry.instances.trees[0].steps_of_dearest_ray;
        return;
    }
    const auto shape_of = [](std::span<const BvhItem> leaf) { return static_cast<int>(leaf[0].index); };
    index.root = build_bvh(items, 1, shape_of, geometry.nodes);

    std::vector<double> in_instance(geometry.instances.list.size());
    for (std::size_t i = 0; i < geometry.instances.trees.size(); ++i)
        in_instance[geometry.instances.traced[i].index] = geometry.instances.trees[i].steps_of_dearest_ray;
    geometry.steps_of_dearest_ray += steps_of_dearest_ray(geometry.nodes, index.root, [&](int shape) {
        return shape < geometry.first_instance() ? 1 : in_instance[shape - geometry.first_instance()];
    });
}

}  // namespace ibl
