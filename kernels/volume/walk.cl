// The random walk inside bodies. A ray scatters on its way, and its path has not bounced. Where shadow rays from such a
// point could reach a light, it is a vertex like any other. Elsewhere it is only a turn within `wander`, and the light
// is taken where the walk comes out.
#pragma once
#include "integrator/stages.cl"
#include "volume/equiangular.cl"
#include "volume/interior.cl"

/// A walk that has less of its light left plays roulette.
#define LEAST_UNABSORBED 0.3f
/// A GPU's work-item then lets its neighbours catch up.
#define MOST_TURNS 16
/// Inner surfaces in a row, after which a walk comes out. In a sharp fold, each face's margin can put the ray back
/// before the other.
#define MOST_PASSES 64

INLINE Mask has_walked(const Scene* scene, const Path* path) { return uses_bodies(scene) ? path->steps > 0 : NO_LANES; }

INLINE void end_straight_way(Path* path, Mask lanes) {
    path->wandered += lanes ? square(path->flown) : 0.0f;
    path->flown = lanes ? 0.0f : path->flown;
}

/// Such a path shows no image, and neither photons nor earlier shadow rays can find its light.
INLINE void note_step(const Scene* scene, Path* path, Mask lanes) {
    path->steps += lanes ? (Int)1 : (Int)0;
    path->first_scattering = lanes & is_first_ray(path) ? SCATTER_DIFFUSE | SCATTER_REFLECT : path->first_scattering;
    path->is_spread |= lanes;
    path->pdf = lanes ? INFINITY : path->pdf;
    path->passed_distance = lanes ? 0.0f : path->passed_distance;
    path->sees_backdrop &= !lanes;
    path->crossings = lanes ? -1 : path->crossings;
    path->catching = lanes & (path->catching != NOT_CAUGHT) ? THROUGH_GLASS : path->catching;
    if (!USES(scene, CAUSTICS)) return;
    path->merge_area = lanes ? 0.0f : path->merge_area;
    path->merge_rate = lanes ? 0.0f : path->merge_rate;
    path->leaves_glints &= !lanes;
    end_straight_way(path, lanes);
}

INLINE void move_ray(Path* path, Ray ray, Mask lanes) {
    path->ray.origin = choose(lanes, ray.origin, path->ray.origin);
    path->ray.direction = choose(lanes, ray.direction, path->ray.direction);
    path->ray.from_shape = lanes ? ray.from_shape : path->ray.from_shape;
}

/// How far the ray may go before it has surely left its body.
INLINE Float way_out(const Path* path, Float size) {
    const Approach approach = closest_approach(path->ray, path->walk_start, size);
    return greater(approach.distance + safe_sqrt(approach.half_chord_squared), 0.0f);
}

INLINE void leave_by_hole(const Scene* scene, Path* path, Mask lanes) {
    VolumeStack* stack = &path->medium.stack;
    if (USES(scene, SCATTERING))
        *stack = choose_stack(lanes & !is_under_surface(scene, path), stack_without(*stack, stack->ranks[0]), *stack);
    path->body_depth = lanes ? 0 : path->body_depth;
    path->body_tint = choose(lanes, grey(1.0f), path->body_tint);
}

/// Under a surface, a walk counts those with `subsurface`, so that a mesh may pass through itself, and ignores all
/// others. Returns the lanes that go on beyond their hit.
INLINE Mask pass_inner_surface(const Scene* scene, Path* path, Hit hit, Mask lanes) {
    Material material;
    const Surface surface = shading_point(scene, path->ray, hit, lanes, &material);
    const Int change = surface.from_outside ? (Int)1 : (Int)-1;
    const Int depth = path->body_depth + (material_constant(&material, PARAMETER_SUBSURFACE) > 0.0f ? change : 0);
    lanes &= depth != 0;
    path->body_depth = lanes ? depth : path->body_depth;
    path->steps += lanes ? (Int)1 : (Int)0;
    move_ray(path, leave_surface(&surface, path->ray.direction, ALL_LANES, 0), lanes);
    return lanes;
}

/// Weighs the flights of `lanes`, which were drawn with `density` in all. Those that lose their roulette are left with
/// no light.
INLINE void absorb_in_flight(Path* path, const Flight* flight, Outcome outcome, Float density, Mask lanes) {
    const Float unabsorbed = path->unabsorbed * dot3(flight->odds, outcome.light) / outcome.density;
    const Float survival = lesser(unabsorbed * (1.0f / LEAST_UNABSORBED), 1.0f);
    const Float factor = unit_float(random_bits(path->sampler, DIMENSION_FILTER)) < survival ? 1.0f / survival : 0.0f;
    path->throughput = choose(lanes, carried(path, scale(outcome.light, factor / density)), path->throughput);
    path->unabsorbed = lanes ? unabsorbed * factor : path->unabsorbed;
}

/// `travel` for rays that may be in bodies. Walks differ much in length, so once few are left, it returns those as
/// `paused`, and they go on with the next call. A path that was absorbed hits nothing.
KERNEL_BODY Hit wander(const Scene* scene, Path* path, Mask lanes, Mask* paused) {
    Hit result = no_hit();
    Interior interior;
    Int passes = 0;
    for (int turn = 0, is_known = false;; ++turn) {
        const Mask inside = lanes & is_in_body(scene, path);
        Flight flight;
        Passage passage;
        Float reach = FAR_AWAY;
        const Mask is_lit = inside & is_in_volume_with(scene, path, RANK_LIT_INSIDE);
        const bool has_passages = USES(scene, PUNCTUAL_LIGHTS) && any_lane(is_lit);
        if (any_lane(inside)) {
            if (!is_known) interior = interior_of(scene, path, inside);
            is_known = true;
            take_next_stream(path, inside);
            const Vec2 u = stratified_pair(path->sampler, DIMENSION_FILTER);
            flight = draw_flight(&interior, path, u);
            if (has_passages) {
                const UInt bits = random_bits(path->sampler, DIMENSION_LENS);
                passage = passage_of(scene, path->ray, largest(flight.extinction), bits, is_lit);
                flight.length =
                    unit_float(hash(bits)) < passage.probability ? passage_sample(&passage, u.y) : flight.length;
            }
            reach = inside ? lesser(flight.length, way_out(path, interior.size)) : reach;
        }
        Hit hit = travel(scene, path, reach, lanes);
        const Mask is_free = hit.shape == NO_SHAPE;
        if (USES(scene, CAUSTICS)) path->flown += inside | (lanes & path->is_spread & !is_free) ? hit.distance : 0.0f;
        Mask turns = NO_LANES, goes_on = NO_LANES;
        if (any_lane(inside)) {
            const Mask collides = inside & is_free & (reach == flight.length);
            const Outcome outcome = outcome_of(&interior, &flight, hit.distance, collides);
            Float density = outcome.density;
            if (has_passages)
                density = passage.probability > 0.0f
                              ? lerp(density, passage_density(&passage, hit.distance, collides), passage.probability)
                              : density;
            absorb_in_flight(path, &flight, outcome, density, inside);
            const Mask lives = inside & (largest(path->throughput) > 0.0f);
            note_step(scene, path, collides | (inside & !lives));
            if (USES(scene, SINGLE_SIDES)) path->ray.in_cutaway |= collides & hit.in_cutaway;

            const Mask is_vertex = lives & collides & is_lit;
            const LobeRandom random = {polar_from_square(stratified_pair(path->sampler, DIMENSION_LENS))};
            turns = lives & collides & !is_vertex;
            move_ray(path,
                     (Ray){add_scaled(path->ray.origin, path->ray.direction, hit.distance),
                           phase_sample(interior.phase, negate(path->ray.direction), random).light, (Int)NO_SHAPE},
                     turns);

            const Mask meets = lives & !is_free & is_under_surface(scene, path), is_lost = lives & is_free & !collides;
            passes = meets ? passes + 1 : 0;
            if (any_lane(meets)) goes_on = pass_inner_surface(scene, path, hit, meets & (passes <= MOST_PASSES));
            if (any_lane(is_lost)) leave_by_hole(scene, path, is_lost);
            is_known = !any_lane(is_lost);
            goes_on |= is_lost;
            hit = choose_hit(inside & !lives, no_hit(), hit);
            hit.shape = is_vertex ? IN_MEDIUM : hit.shape;
        }
        result = choose_hit(lanes, hit, result);
        lanes = turns | goes_on;
        const bool are_few = LANES == 1 ? turn >= MOST_TURNS : 2 * popcount(lane_bits(turns)) <= LANES;
        if (!any_lane(lanes) || (paused && are_few && !any_lane(goes_on))) break;
    }
    if (paused) *paused = lanes;
    return result;
}

/// Makes those of `lanes` points of their medium.
INLINE void meet_medium(const Scene* scene, const Path* path, Mask lanes, Vertex* vertex) {
    const Vec3 back = negate(path->ray.direction);
    Surface* surface = &vertex->surface;
    surface->position =
        choose(lanes, add_scaled(path->ray.origin, path->ray.direction, vertex->hit.distance), surface->position);
    surface->normal = choose(lanes, back, surface->normal);
    surface->face_normal = choose(lanes, back, surface->face_normal);
    surface->margin = lanes ? 0.0f : surface->margin;
    surface->bulge = lanes ? 0.0f : surface->bulge;
    vertex->frame = frame_around(surface->normal);
    const Material material = material_of_volume(scene, lanes ? path->medium.stack.ranks[0] : 0);
    vertex->bsdf.kind = lanes & vertex->scatters ? MATERIAL_PHASE : vertex->bsdf.kind;
    vertex->bsdf.view = choose(lanes, vec3(0.0f, 0.0f, 1.0f), vertex->bsdf.view);
    vertex->bsdf.phase = phase_begin(&material, 0);
}

/// `meet` for a path that walks. It comes out of a body as from a white surface, which it meets from the far side.
INLINE void meet_in_bodies(const Scene* scene, Path* path, Hit hit, Mask lanes, int max_bounces, Material* material,
                           Vertex* vertex) {
    const Mask in_medium = lanes & (hit.shape == IN_MEDIUM), comes_out = lanes & is_under_surface(scene, path);
    const Ray ray = path->ray;
    Hit met = hit;
    met.distance = comes_out ? 0.0f : hit.distance;
    move_ray(path, (Ray){add_scaled(ray.origin, ray.direction, hit.distance), negate(ray.direction), ray.from_shape},
             comes_out);
    meet(scene, path, met, lanes & !in_medium, max_bounces, true, material, vertex);
    path->ray = ray;
    vertex->hit = hit;
    vertex->is_inner = in_medium | comes_out;
    if (!any_lane(vertex->is_inner)) return;

    vertex->scatters |= vertex->is_inner & (path->bounces < max_bounces);
    vertex->bsdf.kind = comes_out & vertex->scatters ? MATERIAL_DIFFUSE : vertex->bsdf.kind;
    vertex->bsdf.diffuse.color = choose(comes_out, grey(1.0f), vertex->bsdf.diffuse.color);
    if (USES(scene, SCATTERING)) meet_medium(scene, path, in_medium, vertex);
    if (!uses_volumes(scene)) return;
    Sides* sides = &vertex->boundary.sides;
    *sides = (Sides){choose_stack(vertex->is_inner, path->medium.stack, sides->near),
                     choose_stack(vertex->is_inner, path->medium.stack, sides->far)};
}

/// After `depart`. Returns the lanes whose scattering was a step, and no bounce.
INLINE Mask depart_into_bodies(const Scene* scene, Path* path, const Vertex* vertex, const BsdfSample* sample) {
    const Mask in_medium = vertex->hit.shape == IN_MEDIUM;
    const Mask enters = USES(scene, SUBSURFACE) ? enters_body(sample) & (vertex->bsdf.kind == MATERIAL_PBR) : NO_LANES;
    path->walk_start = choose(in_medium, path->walk_start, vertex->surface.position);
    if (USES(scene, CAUSTICS)) end_straight_way(path, scattering_width(sample->pdf) == WIDTH_WIDE);
    if (USES(scene, SCATTERING)) {
        const Mask is_own = !vertex->is_inner & (vertex->boundary.end.rank == path->medium.stack.ranks[0]);
        const Mask changes = !in_medium & (vertex->is_inner | ((sample->flags & SCATTER_TRANSMIT) != 0));
        const Vec3 tint = choose(is_own, factors_at(vertex->material, PARAMETER_SCATTER_COLOR), grey(1.0f));
        path->body_tint = choose(changes, tint, path->body_tint);
    }
    path->body_depth = enters ? (vertex->surface.from_outside ? (Int)1 : (Int)-1) : 0;
    if (!any_lane(enters)) return in_medium;

    // About the face itself. A ray that a tilted normal sent straight back out would be white.
    const Vec3 inwards = from_frame(frame_around(vertex->surface.face_normal), sample->light);
    move_ray(path, leave_surface(&vertex->surface, inwards, ALL_LANES, 0), enters);
    path->body_row = vertex->material->first_row;
    path->body_tint = choose(enters, material_color(vertex->material, PARAMETER_COLOR), path->body_tint);
    note_step(scene, path, enters);
    return in_medium | enters;
}
