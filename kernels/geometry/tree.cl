// Traces rays through the scene's tree, whose leaves are spheres, ellipsoids and instances of meshes.
#pragma once
#include "geometry/mesh_tree.cl"

/// Each of `lanes` has a sphere or an ellipsoid of its own.
INLINE void hit_own_round_shapes(const Scene* scene, Ray ray, Int shape, Mask lanes, Hit* hit) {
    const Mask leaving = ray.from_shape == shape;
    const Mask on_sphere = USES(scene, ELLIPSOIDS) ? lanes & (shape < first_ellipsoid(scene)) : lanes;
    Float distance = -1.0f;
    if (any_lane(on_sphere)) {
        const Vec4 sphere = gather_row(scene->spheres, on_sphere ? shape : 0);
        distance = on_sphere ? sphere_distance(ray, xyz(sphere), sphere.w, leaving) : distance;
    }
    const Mask on_ellipsoid = lanes & !on_sphere;
    if (USES(scene, ELLIPSOIDS) && any_lane(on_ellipsoid)) {
        const Int index = on_ellipsoid ? shape - first_ellipsoid(scene) : 0;
        distance =
            on_ellipsoid ? ellipsoid_distance(ray, gather_ellipsoid(scene->ellipsoids, index), leaving) : distance;
    }
    if (USES(scene, NESTING) || USES(scene, HIDDEN_OBJECTS) || (USES(scene, CUTOUTS) && USES(scene, CHARTS))) {
        FOR_EACH_LANE(lane, distance > 0.0f) {
            const int own = LANE(int, shape, lane);
            if (is_outranked(scene, own, LANE(int, ray.holder, lane)) ||
                (LANE(int, ray.from_shape, lane) == FROM_CAMERA && is_hidden(scene, own))) {
                LANE(float, distance, lane) = -1.0f;
            } else if (has_holes(scene, own)) {
                const Mask alone = lanes_of(1u << lane);
                distance = alone ? distance_past_holes(scene, ray, own, alone ? hit->distance : 0.0f) : distance;
            }
        }
    }
    const Mask nearer = (distance > 0.0f) & (distance < hit->distance);
    hit->distance = nearer ? distance : hit->distance;
    hit->shape = nearer ? shape : hit->shape;
}

/// Leaves are best entered by many lanes at once, meshes above all, so those that have found one wait for others.
INLINE bool waits_for_more(const Scene* scene, const Walks* walks) {
    const uint searching = walks->walking & ~walks->with_leaves;
    return USES(scene, MESHES) ? searching != 0 : LANES > 1 && popcount(searching) > popcount(walks->with_leaves);
}

/// Brings `hit` nearer for each of `lanes`. With `any_will_do`, the first hit that is found ends a search.
KERNEL_BODY Hit hit_tree(const Scene* scene, Ray ray, Mask lanes, bool any_will_do, Hit hit) {
    // A ray that is not finite would enter every box.
    lanes &= dot3(ray.direction, ray.direction) + dot3(ray.origin, ray.origin) < INFINITY;
    lanes &= enters_box(ray.origin, inverse_direction(ray.direction), scene->index.tree_low, scene->index.tree_high,
                        hit.distance);
    if (!any_lane(lanes)) return hit;
    if (!USES(scene, SHAPE_NODES)) {
        hit_instances(scene, ray, (Int)scene->index.root, lane_bits(lanes), any_will_do, &hit);
        return hit;
    }
    Walks walks;
    WalkStacks stacks;
    begin_walks(&walks, stacks, (Int)scene->index.root, ray.origin, ray.direction, lane_bits(lanes));
    while ((walks.walking | walks.with_leaves) != 0) {
        do step_walks(&walks, stacks, scene->shape_nodes, &hit.distance);
        while (waits_for_more(scene, &walks));
        if (walks.with_leaves == 0) continue;

        const Mask at_leaf = lanes_of(walks.with_leaves);
        Int shape = 0;
        FOR_EACH_LANE(lane, at_leaf)
            LANE(int, shape, lane) = take_leaf(&walks, lane, scene->shape_nodes, USES(scene, MESHES));
        const Mask at_mesh = USES(scene, MESHES) ? at_leaf & (shape >= first_instance(scene)) : NO_LANES;
        hit_own_round_shapes(scene, ray, shape, at_leaf & !at_mesh, &hit);
        if (USES(scene, MESHES) && any_lane(at_mesh))
            hit_instances(scene, ray, at_mesh ? shape - first_instance(scene) : 0, lane_bits(at_mesh), any_will_do,
                          &hit);
        if (any_will_do) stop_walks(&walks, lane_bits(hit.shape != NO_SHAPE));
    }
    return hit;
}
