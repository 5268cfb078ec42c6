// Traces one ray through the scene's tree, and through the trees of the meshes that it meets there.
#pragma once
#include "geometry/bvh.cl"
#include "geometry/placement.cl"
#include "geometry/shapes.cl"
#include "geometry/triangle.cl"
#include "material/cutout.cl"
#include "material/sides.cl"

typedef struct {
    float3 origin, direction, inverse_direction;
    int from_shape;
    uint dice;
    int holder;
} SingleRay;

typedef struct {
    float distance;
    int shape, triangle;
    float2 weights;
} SingleHit;

INLINE void hit_instance(const Scene* scene, SingleRay ray, int index, bool any_will_do, SingleHit* hit) {
    global const Instance* instance = scene->instances + index;
    const bool merged = instance->kind == INSTANCE_MERGED_MESH;
    if (instance->stored_in >= 0) {
        // The direction keeps the length that this gives it, so distances are the same in both spaces.
        ray.origin = direction_to_local(instance->placement, ray.origin - placement_origin(instance->placement));
        ray.direction = direction_to_local(instance->placement, ray.direction);
        ray.inverse_direction = lane_of(inverse_direction(broadcast(ray.direction.xyzz)), 0);
    }
    const ShearedRay sheared = shear_ray(ray.origin, ray.direction);
    WalkStack stack;
    Walk walk = begin_walk(stack, instance->root, ray.origin, ray.inverse_direction);
    for (int packet; (packet = next_leaf(&walk, stack, scene->mesh_nodes, hit->distance)) != NO_LEAF;) {
        const PacketHits found = hit_packet(sheared, scene->packets + packet, hit->distance);
        for (uint hits = found.hits; hits != 0; hits &= hits - 1) {
            const int place = lowest_bit(hits), triangle = 4 * packet + place;
            float distance = component(found.distance, place);
            if (distance >= hit->distance) continue;
            const float2 weights = (float2)(component(found.second, place), component(found.third, place));
            // A shadow ray need not know whose triangle it is, unless it may pass through.
            const bool may_pass = HAS_CUTOUTS || (HAS_NESTING && ray.holder != 0);
            const int owner = merged && (may_pass || !any_will_do) ? scene->sources[triangle].instance : index;
            const int shape = first_instance(scene) + owner;
            if (is_outranked(scene, shape, ray.holder)) continue;
            if (HAS_SINGLE_SIDES && !any_will_do && is_hidden_back(scene, shape, found.along_winding >> place & 1)) {
                distance += twin_margin(scene, triangle, ray.direction, distance);
                if (ray.from_shape == FROM_CAMERA || distance >= hit->distance) continue;
            }
            if (HAS_CUTOUTS && is_cut_out(scene, spot_on_mesh(scene, shape, triangle, weights), ray.dice)) continue;
            *hit = (SingleHit){distance, shape, triangle, weights};
            if (any_will_do) return;
        }
    }
}

/// Spheres are written for lanes. With the same ray in each, that costs what one ray would.
INLINE void hit_one_round_shape(const Scene* scene, SingleRay ray, int shape, SingleHit* hit) {
    const Ray same = {broadcast(ray.origin.xyzz), broadcast(ray.direction.xyzz), (Int)ray.from_shape, (UInt)ray.dice};
    Float distances = has_holes(scene, shape)
                          ? distance_past_holes(scene, same, shape, lane_numbers() == 0 ? (Float)hit->distance : 0.0f)
                          : round_shape_distance(scene, same, shape);
    const float distance = LANE(float, distances, 0);
    if (distance > 0.0f && distance < hit->distance) *hit = (SingleHit){distance, shape};
}

/// The nearest hit before `limit`, or with `any_will_do` the first that is found.
INLINE SingleHit walk_tree(const Scene* scene, SingleRay ray, float limit, bool any_will_do) {
    SingleHit hit = {limit, NO_SHAPE};
    WalkStack stack;
    Walk walk = begin_walk(stack, scene->index.root, ray.origin, ray.inverse_direction);
    for (int shape; (shape = next_leaf(&walk, stack, scene->shape_nodes, hit.distance)) != NO_LEAF;) {
        if (HAS_MESHES && shape >= first_instance(scene)) {
            hit_instance(scene, ray, shape - first_instance(scene), any_will_do, &hit);
        } else if (!is_outranked(scene, shape, ray.holder)) {
            hit_one_round_shape(scene, ray, shape, &hit);
        }
        if (any_will_do && hit.shape != NO_SHAPE) break;
    }
    return hit;
}

/// Brings `hit` nearer for each of `lanes`.
KERNEL_BODY Hit hit_tree(const Scene* scene, Ray ray, Mask lanes, bool any_will_do, Hit hit) {
    const Vec3 per_length = inverse_direction(ray.direction);
    // A ray that is not finite would enter even the boxes of missing children, and overflow its stack.
    lanes &= dot3(ray.direction, ray.direction) + dot3(ray.origin, ray.origin) < INFINITY;
    lanes &= enters_box(ray.origin, per_length, scene->index.tree_low, scene->index.tree_high, hit.distance);
    FOR_EACH_LANE(lane, lanes) {
        const SingleRay single = {lane_of(ray.origin, lane),  lane_of(ray.direction, lane),
                                  lane_of(per_length, lane),  LANE(int, ray.from_shape, lane),
                                  LANE(uint, ray.dice, lane), LANE(int, ray.holder, lane)};
        const SingleHit found = walk_tree(scene, single, LANE(float, hit.distance, lane), any_will_do);
        if (found.shape == NO_SHAPE) continue;
        LANE(float, hit.distance, lane) = found.distance;
        LANE(int, hit.shape, lane) = found.shape;
        LANE(int, hit.triangle, lane) = found.triangle;
        LANE(float, hit.weights.x, lane) = found.weights.x;
        LANE(float, hit.weights.y, lane) = found.weights.y;
    }
    return hit;
}
