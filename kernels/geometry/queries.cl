// The three questions that an integrator asks of the geometry. Lanes that are not asked for get arbitrary answers.
#pragma once
#include "geometry/mesh_surface.cl"
#include "geometry/plane.cl"
#include "geometry/sieve.cl"
#include "geometry/tree.cl"

/// `after`, but `before` in the lanes whose rays pass through `shape`.
INLINE Hit unless_passed(const Scene* scene, Ray ray, int shape, Hit before, Hit after) {
    if (is_hidden(scene, shape)) after = choose_hit(ray.from_shape == FROM_CAMERA, before, after);
    if (!USES(scene, NESTING) || scene->shape_ranks[shape] == 0) return after;
    return choose_hit(ray.holder > scene->shape_ranks[shape], before, after);
}

INLINE void hit_round_shape(const Scene* scene, Ray ray, int shape, bool any_will_do, Hit* hit) {
    const Hit before = *hit;
    if (has_holes(scene, shape)) {
        keep_nearer(hit, distance_past_holes(scene, ray, shape, hit->distance), shape);
    } else if (any_will_do && !(USES(scene, ELLIPSOIDS) && shape >= first_ellipsoid(scene))) {
        const Approach approach = closest_approach(ray, broadcast(scene->spheres[shape]), scene->spheres[shape].w);
        hit->shape = crosses_ahead(approach, ray.from_shape == shape) ? (Int)shape : hit->shape;
    } else {
        keep_nearer(hit, round_shape_distance(scene, ray, shape), shape);
    }
    *hit = unless_passed(scene, ray, shape, before, *hit);
}

/// With `any_will_do`, only whether the hit has a shape counts. A ray that meets nothing ends at `reach`.
REUSED Hit search_shapes(const Scene* scene, Ray ray, Float reach, Mask lanes, bool any_will_do) {
    Hit hit = no_hit();
    hit.distance = reach;
    const Sieve sieve = sieve_for(ray, lanes);
    FOR_EACH_BIT(index, entered_clusters(scene->clusters, scene->index.clusters, ray, lanes)) {
        global const Cluster* cluster = scene->clusters + index;
        FOR_EACH_BIT(place, sift(&sieve, cluster))
            hit_round_shape(scene, ray, cluster->shapes[place], any_will_do, &hit);
    }
    for (int i = 0; i < scene->index.planes; ++i) {
        const int shape = first_plane(scene) + i;
        const Hit before = hit;
        keep_nearer(&hit,
                    has_holes(scene, shape) ? distance_past_holes(scene, ray, shape, hit.distance)
                                            : plane_distance(ray, scene->planes[i], ray.from_shape == shape),
                    shape);
        hit = unless_passed(scene, ray, shape, before, hit);
    }
    if (any_will_do) lanes &= hit.shape == NO_SHAPE;
    if (!USES(scene, TREE)) return hit;
    if (any_will_do) return hit_tree(scene, ray, lanes, true, hit);

    const Float nearest = hit.distance, limit = hit.distance *= USES(scene, CUTOUTS) ? OPAQUE_HANDICAP : 1.0f;
    hit.nearest_back = FAR_AWAY;
    hit = hit_tree(scene, ray, lanes, false, hit);
    if (USES(scene, SINGLE_SIDES) && scene->settings->has_cutaways)
        hit.in_cutaway = ray.in_cutaway | (hit.nearest_back < lesser(hit.distance, FAR_AWAY));
    if (USES(scene, CUTOUTS)) {
        const Float of_tree = hit.shape < first_instance(scene) ? hit.distance : hit.distance / OPAQUE_HANDICAP;
        hit.distance = hit.distance == limit ? nearest : of_tree;
    }
    return hit;
}

/// Without occlusion only the camera sees objects, and all other rays go straight to the map.
INLINE Hit find_hit(const Scene* scene, Ray ray, Float reach, Mask lanes, bool any_will_do) {
    const Mask sees = USES(scene, NO_OCCLUSION) ? ray.from_shape == FROM_CAMERA : ALL_LANES;
    Hit hit = search_shapes(scene, ray, reach, lanes & sees, any_will_do);
    if (HAS_NO_OCCLUSION) {
        hit.shape = sees ? hit.shape : NO_SHAPE;
        hit.distance = sees ? hit.distance : reach;
    }
    return hit;
}

INLINE Hit nearest_hit(const Scene* scene, Ray ray, Mask lanes) { return find_hit(scene, ray, FAR_AWAY, lanes, false); }

/// Whether anything lies between the ray's origin and the map.
INLINE Mask is_blocked(const Scene* scene, Ray ray, Mask lanes) {
    return find_hit(scene, ray, FAR_AWAY, lanes, true).shape != NO_SHAPE;
}

/// Lanes on a mesh are left to `set_mesh_surface`.
INLINE Surface analytic_surface(const Scene* scene, Ray ray, Hit hit) {
    const SurfacePoint point = analytic_point(scene, ray, hit);
    const Mask from_outside = dot3(ray.direction, point.normal) < 0.0f;
    const Vec3 normal = choose(from_outside, point.normal, negate(point.normal));
    return (Surface){hit.shape,    point.position, normal,
                     from_outside, normal,         .in_cutaway = USES(scene, SINGLE_SIDES) ? hit.in_cutaway : NO_LANES};
}
