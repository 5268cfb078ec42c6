// What a shadow ray sees, through any clear walls on its way.
#pragma once
#include "integrator/vertex.cl"

/// Whether shadow rays for the map go on through glass (light/panes.cl).
INLINE bool crosses_panes(const Scene* scene) { return USES(scene, PANES) && scene->settings->crosses_panes; }

/// By its constants alone. Its textures may still say otherwise.
INLINE Mask may_be_clear_wall(const Scene* scene, Hit hit) {
    if (!USES(scene, CLEAR_WALLS)) return NO_LANES;
    const Material material = material_of(scene, hit.shape);
    return (hit.shape != NO_SHAPE) & (wall_transmission(&material) > 0.0f);
}

#if HAS_CLEAR_WALLS
/// What a volume without a surface lets pass. Any other is left to whoever crosses its surface.
INLINE Vec3 through_bare_volume(const Scene* scene, VolumeStack stack, Float distance, Mask lanes) {
    const Int rank = lanes & ((stack.ranks[0] & RANK_BARE) != 0) ? stack.ranks[0] : 0;
    return transmittance(scene, rank, (RayEnd){0}, (RayEnd){0}, distance);
}

/// The ray starts in the volumes of `stack`.
KERNEL_BODY Sight sight_from(const Scene* scene, Ray ray, VolumeStack stack, Float limit, Int most_walls, Mask lanes) {
    Sight sight = {no_hit(), grey(1.0f)};
    Medium medium = {stack};
    Float before = 0.0f;
    for (int walls = 0; any_lane(lanes); ++walls) {
        const Hit hit = nearest_hit(scene, ray, lanes);
        if (USES(scene, SCATTERING))
            sight.passed = multiply(
                sight.passed, through_bare_volume(scene, medium.stack, lesser(hit.distance, limit - before), lanes));
        sight.hit = choose_hit(lanes, hit, sight.hit);
        sight.hit.distance += lanes ? before : 0.0f;
        before = sight.hit.distance;
        if (walls == 0) sight.first_distance = before;
        lanes &= may_be_clear_wall(scene, hit) & (before < limit) & (walls < most_walls);
        if (!any_lane(lanes)) break;

        Material material;
        Vertex wall;
        find_vertex(scene, ray, &medium, hit, lanes, lanes, &material, &wall);
        if (USES(scene, SCATTERING)) medium.stack = wall.boundary.sides.far;
        lanes &= largest(wall.bsdf.pbr.clear_wall.passed) > 0.0f;
        sight.passed = choose(lanes, multiply(sight.passed, wall.bsdf.pbr.clear_wall.passed), sight.passed);
        sight.walls += lanes ? (Int)1 : (Int)0;
        const Int holder = ray.holder;
        ray = leave_surface(&wall.surface, ray.direction, ALL_LANES, ray.alpha_seed);
        ray.holder = holder;
    }
    return sight;
}
#else
INLINE Sight sight_from(const Scene* scene, Ray ray, VolumeStack stack, Float limit, Int most_walls, Mask lanes) {
    const Hit hit = nearest_hit(scene, ray, lanes);
    return (Sight){hit, grey(1.0f), hit.distance};
}
#endif

/// From the open air.
INLINE Sight sight_along(const Scene* scene, Ray ray, Float limit, Int most_walls, Mask lanes) {
    return sight_from(scene, ray, empty_stack(), limit, most_walls, lanes);
}

/// Traces a sample's ray as far as `limit`, and leaves in its radiance what the walls let pass.
INLINE Hit trace_sample(const Scene* scene, LightSample* sample, Float limit, Mask lanes) {
    const Sight sight = sight_from(scene, sample->ray, sample->stack, limit, sample->most_walls, lanes);
    sample->radiance = multiply(sample->radiance, sight.passed);
    sample->most_walls -= sight.walls;
    return sample->hit = sight.hit;
}
