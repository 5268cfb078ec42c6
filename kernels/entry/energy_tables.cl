// Integrates the materials' own functions to make the tables of material/energy.cl. A lane does one node.
#include "material/charlie.cl"
#include "material/energy.cl"
#include "material/split_sum.cl"
#include "material/stretched_ggx.cl"

typedef struct {
    Int node;
    Vec3 view;
    Float alpha;
} TableNode;

INLINE TableNode table_node(void) {
    const Int node = (int)get_global_id(0) * LANES + lane_numbers();
    const Float cosine = greater(cosine_at(to_float(node % ENERGY_NODES) / (float)(ENERGY_NODES - 1)), 1e-4f);
    const Float roughness = to_float(node / ENERGY_NODES % ENERGY_NODES) / (float)(ENERGY_NODES - 1);
    return (TableNode){node, vec3(safe_sqrt(1.0f - square(cosine)), 0.0f, cosine), ggx_alpha(roughness)};
}

INLINE Vec3 nth_facet(TableNode at, uint n) { return ggx_sample_facet(at.alpha, at.view, nth_point(n)); }

kernel void tabulate_reflection(global float* tables, uint samples) {
    TableNode at = table_node();
    Vec2 sums = integrate_reflection(at.alpha, at.view, samples);
    FOR_EACH_LANE(lane, ALL_LANES)
        vstore2((float2)(LANE(float, sums.x, lane), LANE(float, sums.y, lane)), LANE(int, at.node, lane), tables);
}

kernel void tabulate_glass(global float* tables, uint samples) {
    TableNode at = table_node();
    const Int slice = at.node / ENERGY_SLICE;
    const Float ior = greater(ior_at(to_float(slice % ENERGY_IOR_NODES) / (float)(ENERGY_IOR_NODES - 1)), 1.001f);
    const Float eta = slice < ENERGY_IOR_NODES ? ior : 1.0f / ior;
    Float total = 0.0f;
    for (uint n = 0; n < samples; ++n) {
        const Vec3 facet = nth_facet(at, n), back = reflect(at.view, facet), through = refract(at.view, facet, eta);
        const Float reflected = back.z > 0.0f ? ggx_unshadowed(at.alpha, at.view, back) : 0.0f;
        const Float refracted = through.z < 0.0f ? ggx_unshadowed(at.alpha, at.view, through) : 0.0f;
        total += lerp(refracted, reflected, dielectric_reflectance(dot3(at.view, facet), eta));
    }
    FOR_EACH_LANE(lane, ALL_LANES) {
        tables[ENERGY_GLASS_START + LANE(int, at.node, lane)] = LANE(float, total, lane) / (float)samples;
    }
}

/// From 0 to 1, along an axis of `nodes` nodes that are `stride` apart.
INLINE Float coordinate_of(Int node, int stride, int nodes) {
    return to_float(node / stride % nodes) / (float)(nodes - 1);
}

kernel void tabulate_sheen(global float* tables, uint samples) {
    Int node = table_node().node;
    const Float cosine = greater(square(cosine_at(coordinate_of(node, 1, ENERGY_NODES))), 1e-7f);
    const Float roughness = lerp(LEAST_SHEEN_ROUGHNESS, 1.0f, square(coordinate_of(node, ENERGY_NODES, ENERGY_NODES)));
    const Vec3 view = vec3(safe_sqrt(1.0f - square(cosine)), 0.0f, cosine);
    const Charlie fibres = charlie_from(roughness, view);
    const Float reach = charlie_reach(roughness);
    Float total = 0.0f;
    for (uint n = 0; n < samples; ++n) {
        const Vec3 light = low_direction(reach, nth_point(n));
        total += charlie_value(fibres, view, light) / low_direction_pdf(reach, light.z);
    }
    FOR_EACH_LANE(lane, ALL_LANES) {
        tables[ENERGY_SHEEN_START + LANE(int, node, lane)] = LANE(float, total, lane) / (float)samples;
    }
}

kernel void tabulate_stretched(global float* tables, uint samples) {
    enum { VIEWS = STRETCHED_COSINES * STRETCHED_AZIMUTHS };
    Int node = table_node().node;
    const Float cosine = greater(cosine_at(coordinate_of(node, 1, STRETCHED_COSINES)), 1e-4f);
    const Float along = cosine_at(coordinate_of(node, STRETCHED_COSINES, STRETCHED_AZIMUTHS));
    const Float sine = safe_sqrt(1.0f - square(cosine));
    const Vec3 view = vec3(sine * along, sine * safe_sqrt(1.0f - square(along)), cosine);
    const Vec2 alpha = stretched_alpha(coordinate_of(node, VIEWS, STRETCHED_STEPS),
                                       coordinate_of(node, VIEWS * STRETCHED_STEPS, STRETCHED_STEPS));
    Float total = 0.0f, grazing = 0.0f;
    for (uint n = 0; n < samples; ++n) {
        const Vec3 facet = stretched_sample_facet(alpha, view, nth_point(n)), light = reflect(view, facet);
        const Float weight = light.z > 0.0f ? stretched_unshadowed(alpha, view, light) : 0.0f;
        total += weight;
        grazing += weight * schlick_weight(dot3(view, facet));
    }
    FOR_EACH_LANE(lane, ALL_LANES) {
        const float2 sums = (float2)(LANE(float, total, lane), LANE(float, grazing, lane));
        vstore2(sums / (float)samples, LANE(int, node, lane), tables + ENERGY_STRETCHED_START);
    }
}
