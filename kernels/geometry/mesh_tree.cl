// Traces rays through the trees of meshes.
#pragma once
#include "geometry/bvh.cl"
#include "geometry/ellipsoid.cl"
#include "geometry/shapes.cl"
#include "geometry/triangle.cl"
#include "material/cutout.cl"
#include "material/sides.cl"

/// The rays in the axes in which their meshes are stored.
typedef struct {
    Ray ray;  ///< its direction keeps the length that this gives it, so distances are the same in both spaces
    Int instance, root;
    Mask merged;
} MeshRays;

/// Without a tree over them, there is only one instance to enter.
INLINE Vec4 instance_row(const Scene* scene, global const float4* rows, Int index) {
    if (USES(scene, SHAPE_NODES)) return gather_row(rows, index);
    const float4 row = rows[LANE(int, index, 0)];
    return (Vec4){(Float)row.x, (Float)row.y, (Float)row.z, (Float)row.w};
}

INLINE MeshRays enter_instances(const Scene* scene, Ray ray, Int instance) {
    const Int first_row = instance * (int)(sizeof(Instance) / sizeof(float4));
    const Vec4 facts = instance_row(scene, (global const float4*)&scene->instances->root, first_row);
    const Mask placed = bits_as_int(facts.z) >= 0;
    if (any_lane(placed)) {
        const EllipsoidLanes placement = gather_placement(scene->instances->placement.rows, first_row);
        ray.origin = choose(placed, to_frame(placement.inverse, subtract(ray.origin, placement.center)), ray.origin);
        ray.direction = choose(placed, to_frame(placement.inverse, ray.direction), ray.direction);
    }
    return (MeshRays){ray, instance, bits_as_int(facts.x), bits_as_int(facts.y) == INSTANCE_MERGED_MESH};
}

/// Keeps the nearest of a packet's hits that stops the ray. Returns whether there is one.
INLINE bool keep_packet_hits(const Scene* scene, const MeshRays* rays, uint lane, int packet, const PacketHits* found,
                             bool any_will_do, Hit* hit) {
    const int holder = LANE(int, rays->ray.holder, lane);
    const bool in_cutaway = USES(scene, SINGLE_SIDES) && LANE(int, rays->ray.in_cutaway, lane);
    // A shadow ray need not know whose triangle it is, unless it may pass through.
    const bool skips_hidden = USES(scene, HIDDEN_OBJECTS) && LANE(int, rays->ray.from_shape, lane) == FROM_CAMERA;
    const bool may_pass = skips_hidden || USES(scene, CUTOUTS) || (USES(scene, NESTING) && holder != 0) || in_cutaway;
    const bool asks_owner = (may_pass || (USES(scene, SINGLE_SIDES) && !any_will_do)) && LANE(int, rays->merged, lane);
    bool is_stopped = false;
    FOR_EACH_BIT(place, found->hits) {
        const int triangle = 4 * packet + place;
        float distance = component(found->distance, place);
        if (distance >= LANE(float, hit->distance, lane)) continue;
        const float2 weights = (float2)(component(found->second, place), component(found->third, place));
        const int owner = asks_owner ? scene->sources[triangle].instance : LANE(int, rays->instance, lane);
        const int shape = first_instance(scene) + owner;
        if (is_outranked(scene, shape, holder) || (in_cutaway && is_cut_away(scene, shape, triangle))) continue;
        if (skips_hidden && is_hidden(scene, shape)) continue;
        const bool is_back = USES(scene, SINGLE_SIDES) && !any_will_do &&
                             is_hidden_back(scene, shape, component(found->turning, place) < 0.0f);
        if (USES(scene, CUTOUTS) && !any_will_do) distance *= is_back ? OPAQUE_HANDICAP : handicap_of(scene, shape);
        if (is_back) distance += twin_margin(scene, triangle, lane_of(rays->ray.direction, lane), distance);
        if ((USES(scene, CUTOUTS) || is_back) && distance >= LANE(float, hit->distance, lane)) continue;
        if (USES(scene, CUTOUTS) &&
            is_cut_out(scene, point_on_mesh(scene, shape, triangle, weights), LANE(uint, rays->ray.alpha_seed, lane)))
            continue;
        if (is_back && LANE(int, rays->ray.from_shape, lane) == FROM_CAMERA) {
            LANE(float, hit->nearest_back, lane) = min(LANE(float, hit->nearest_back, lane), distance);
            continue;
        }
        LANE(float, hit->distance, lane) = distance;
        LANE(int, hit->shape, lane) = shape;
        LANE(int, hit->triangle, lane) = triangle;
        LANE(float, hit->weights.x, lane) = weights.x;
        LANE(float, hit->weights.y, lane) = weights.y;
        is_stopped = true;
    }
    return is_stopped;
}

/// Brings `hit` nearer for each of `lanes`. Every lane's `instance` must be valid.
REUSED void hit_instances(const Scene* scene, Ray ray, Int instance, uint lanes, bool any_will_do, Hit* hit) {
    const MeshRays rays = enter_instances(scene, ray, instance);
    const ShearedRays sheared = shear_rays(rays.ray.origin, rays.ray.direction);
    global const BvhNode* nodes = scene->mesh_nodes;
    global const TrianglePacket* packets = scene->packets;
    Walks walks;
    WalkStacks stacks;
    begin_walks(&walks, stacks, rays.root, rays.ray.origin, rays.ray.direction, lanes);
    uint stopped = 0;
    while ((walks.walking | walks.with_leaves) != 0) {
        step_walks(&walks, stacks, nodes, &hit->distance);
        // On a GPU the others would wait, so a work-item takes only one leaf at a turn.
        for (bool again = true; again && walks.with_leaves != 0; again = LANES > 1) {
            const uint lane = LANES == 1 ? 0 : lowest_bit(walks.with_leaves);
            const int packet = take_leaf(&walks, lane, nodes, false);
            const PacketHits found = hit_packet(&sheared, lane, packets + packet, LANE(float, hit->distance, lane));
            if (found.hits == 0 || !keep_packet_hits(scene, &rays, lane, packet, &found, any_will_do, hit)) continue;
            stopped |= 1u << lane;
            if (any_will_do) stop_walks(&walks, 1u << lane);
        }
    }
    if (any_will_do) return;
    FOR_EACH_BIT(lane, stopped & lane_bits(rays.merged))
        LANE(int, hit->shape, lane) = first_instance(scene) + scene->sources[LANE(int, hit->triangle, lane)].instance;
}
