// Traces paths that look for glints.
#pragma once
#include "caustics/glint_path.cl"
#include "integrator/camera_ray.cl"
#include "light/map.cl"

/// The distance from a unit vector to the nearest of some that point at the bright part.
INLINE Float gap_to_bright_part(const Scene* scene, MapTexels map, Vec3 direction) {
    enum { PROBES = 8 };
    Float least = 4.0f;
    for (int i = 0; i < PROBES; ++i) {
        const EmissionSample bright = map_emit(scene, map, (LightRandom){(i + 0.5f) / PROBES, 0x80000000u}, ALL_LANES);
        const Vec3 gap = subtract(direction, bright.place);
        least = lesser(dot3(gap, gap), least);
    }
    return sqrt(least);
}

/// An item is LANES paths. Each gives its glint's light, and in a survey also by how far it missed one. Its light
/// rows follow that.
KERNEL_BODY void search_glints(const Scene* scene, MapTexels map, GlintSearch search, uint item, bool is_survey,
                               global const GlintCell* cells, global float4* found) {
    const UInt number = item * LANES + bits_as_uint(lane_numbers());
    const Mask wanted = number < search.end_path;
    UInt pixel = 0, set = 0;
    Int cell = 0;
    Vec2 center = vec2(0.0f, 0.0f);
    FOR_EACH_LANE(lane, wanted) {
        const uint place = LANE(uint, number, lane) >> search.path_bits, width = scene->settings->camera.width;
        const GlintCell own = cells[place % search.cells];
        LANE(uint, set, lane) = search.first_set + place / search.cells;
        LANE(uint, pixel, lane) = own.pixel;
        LANE(int, cell, lane) = own.cell;
        LANE(float, center.x, lane) = own.pixel % width + 0.5f;
        LANE(float, center.y, lane) = own.pixel / width + 0.5f;
    }
    const uint seed = is_survey ? 0 : scene->settings->seed ^ 0x20000000u;
    const UInt stream = hash(sampler_stream(seed, pixel, set % SAMPLE_GROUPS) + bits_as_uint(cell));
    const Sampler sampler =
        sampler_at(stream, set / SAMPLE_GROUPS << search.path_bits | (number & ((1u << search.path_bits) - 1)));
    const Vec2 anywhere = stratified_pair(sampler, DIMENSION_FILTER), in_cell = within_glint_cell(cell, anywhere);
    Path path = {.bounces = 0};
    start_path_at(scene, &path, ALL_LANES, sampler, center,
                  vec2(cell < 0 ? anywhere.x : in_cell.x, cell < 0 ? anywhere.y : in_cell.y));

    GlintWalker walker = {.weight = 1.0f, .direction = path.ray.direction};
    glint_walk(scene, map, &walker, &path, wanted, scene->settings->max_bounces);
    const Mask escaped = walker.escaped, has_scattered = walker.has_scattered;
    Vec3 light = grey(0.0f);
    Float gap = has_scattered ? (Float)GAP_IF_SMOOTH : (Float)GAP_IF_ROUGH;
    if (any_lane(escaped)) {
        const Vec3 radiance = sharp_radiance(scene, map, walker.direction);
        const Vec3 seen = clamped_sample(scene, multiply(walker.throughput, radiance));
        light = choose(escaped & is_bright(scene, radiance), scale(seen, walker.weight), light);
        if (is_survey) {
            const Float missed_by =
                gap_to_bright_part(scene, map, USES(scene, DOME) ? normalized(walker.direction) : walker.direction);
            // The sky itself is of interest only beside the sun.
            gap = escaped & (has_scattered | (missed_by < 0.05f)) ? missed_by : gap;
        }
    }
    const Int row = bits_as_int(number) * (1 + scene->light_rows);
    FOR_EACH_LANE(lane, wanted) found[LANE(uint, row, lane)] = (float4)(lane_of(light, lane), LANE(float, gap, lane));
    if (!has_light_sums(scene)) return;
    clear_light_sums(scene, row + 1, wanted);
    if (sorts_lobes(scene)) sort_by_lobe(scene, row + 1, light, has_scattered, grey(0.0f), wanted & escaped);
    if (sorts_light(scene))
        sort_light(scene, row + 1, (LightSource){(Int)GROUP_OF_MAP, ALL_LANES, walker.direction}, light,
                   wanted & escaped);
}
