// The light that the photons around a vertex bring to it.
#pragma once
#include "caustics/grid.cl"

typedef struct {
    PhotonSets sets;
    uint set;  ///< from the launch's first
    global const Photon* photons;
    global const int* cells;
} PhotonMap;

/// Whole numbers add up alike in any order.
typedef WIDE(long) Fixed;
#define FIXED_ONE 0x1p28f

INLINE Fixed to_fixed(Float value) { return WIDE(convert_long)(lesser(greater(value, 0.0f) + 0.5f, 0x1p50f)); }

typedef struct {
    Fixed red, green, blue;
} FixedColor;

INLINE void add_fixed(FixedColor* sum, Vec3 term) {
    sum->red += to_fixed(term.x);
    sum->green += to_fixed(term.y);
    sum->blue += to_fixed(term.z);
}

INLINE Vec3 from_fixed(FixedColor sum) { return vec3(to_float(sum.red), to_float(sum.green), to_float(sum.blue)); }

/// Adds the light of the photons at `index` to the sums of their groups.
REUSED void sort_photons(const Scene* scene, PhotonMap map, Int index, Vec3 light, Mask lanes, FixedColor* groups) {
    const LightOrigin origin = gather_int((global const int*)map.photons + map.sets.origins_at, max(index, (Int)0));
    const LightMix mix = mix_of(scene, source_at(lanes ? origin : ~GROUP_OF_OTHERS), lanes);
    for (int group = 0; group < scene->light_groups; ++group)
        add_fixed(groups + group, multiply(light, share_in_group(scene, &mix, group)));
}

/// The lists of the four cells round each lane, as far as they have been read.
typedef struct {
    Int heads[4];
    Int list;
} CellWalk;

/// The next photon that may reach a lane, or -1.
INLINE int next_photon(CellWalk* walk, global const Photon* photons, uint lane, float3 position, float reach_squared) {
    for (int list = LANE(int, walk->list, lane); list < 4; ++list) {
        for (int index = LANE(int, walk->heads[list], lane); index >= 0;) {
            const float4 place = photons[index].place;
            const float3 gap = place.xyz - position;
            if (dot_single(gap, gap) < reach_squared) {
                LANE(int, walk->heads[list], lane) = as_int(place.w);
                LANE(int, walk->list, lane) = list;
                return index;
            }
            index = as_int(place.w);
        }
    }
    return -1;
}

/// Where light is sorted, `groups` receives the part of each, in any unit, and `share` that of the diffuse lobes.
INLINE Vec3 gather_photons(const Scene* scene, PhotonMap map, const Path* path, const Vertex* vertex, Mask lanes,
                           FixedColor* groups, Vec3* share) {
    const Surface* surface = &vertex->surface;
    const uint set = map.sets.first_set + map.set;
    const Vec2 place = place_in_grid(scene, set, surface->position);
    const Int column = to_int(place.x - 0.5f), row = to_int(place.y - 0.5f);
    CellWalk walk = {.list = 0};
#pragma unroll
    for (int i = 0; i < 4; ++i)
        walk.heads[i] = gather_int(map.cells, cell_at(map.sets, map.set, column + i % 2, row + i / 2));
    lanes &= (walk.heads[0] & walk.heads[1] & walk.heads[2] & walk.heads[3]) >= 0;

    // A photon's radius is that of a pixel where it lies, which may be a little further away.
    Float reach_squared = square(1.05f * photon_radius_at(scene, set, surface->position));
    const Vec3 outwards = outward_normal(surface);
    const float to_units = FIXED_ONE / scene->settings->caustics.typical_light;
    FixedColor sum = {0}, diffuse = {0};
    for (int group = 0; sorts_light(scene) && group < scene->light_groups; ++group) groups[group] = sum;
    while (any_lane(lanes)) {
        Int index = -1;
        FOR_EACH_LANE(lane, lanes) {
            LANE(int, index, lane) = next_photon(&walk, map.photons, lane, lane_of(surface->position, lane),
                                                 LANE(float, reach_squared, lane));
        }
        lanes = index >= 0;
        if (!any_lane(lanes)) break;
        const Int first_row = max(index, (Int)0) * (int)(sizeof(Photon) / sizeof(float4));
        const Vec3 position = xyz(gather_row(&map.photons->place, first_row)),
                   gap = subtract(position, surface->position);
        const Vec4 to_light = gather_row(&map.photons->to_light, first_row),
                   light = gather_row(&map.photons->light, first_row);
        const Vec3 in_frame = to_frame(vertex->frame, xyz(to_light));
        const BsdfEval eval = bsdf_evaluate(&vertex->bsdf, in_frame);

        const Int width = scattering_width(eval.pdf);
        const Mask wide = width == WIDTH_WIDE;
        const Mask glossy = (width == WIDTH_MEDIUM) & (to_light.w >= 0.0f);
        const Float correction = (wide ? (Float)1.0f : narrow_correction(to_light.w, eval.pdf)) *
                                 lit_fraction(scene, path, vertex, in_frame, eval);
        // Not one on the other face of a thin wall.
        const Mask counts = lanes & (wide | glossy) & (unpacked_bounces(light.w) <= bounces_left(scene, path)) &
                            (is_of_cutaway(light.w) == surface->in_cutaway) &
                            (dot3(unpacked_normal(light.w), outwards) > -16.0f);
        // Epanechnikov's kernel. Photons fall as densely as the face's cosine says, and the response has its own.
        const Float off_centre = dot3(gap, gap) / square(photon_radius_at(scene, set, position));
        const Float weight = 2.0f * greater(1.0f - off_centre, 0.0f) * correction * to_units /
                             greater(magnitude(dot3(xyz(to_light), surface->face_normal)), 1e-6f);
        const Vec3 term = choose(counts, multiply(eval.value, scale(xyz(light), weight)), grey(0.0f));
        add_fixed(&sum, term);
        if (sorts_light(scene)) sort_photons(scene, map, index, term, counts, groups);
        if (sorts_lobes(scene))
            add_fixed(&diffuse, multiply(term, divided_or(diffuse_part(&vertex->bsdf, in_frame, eval.value), eval.value,
                                                          grey(0.0f))));
    }
    if (sorts_lobes(scene)) *share = divided_or(from_fixed(diffuse), from_fixed(sum), grey(0.0f));
    return scale(from_fixed(sum), 1.0f / to_units);
}
