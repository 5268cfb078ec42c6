// Integrates the materials' own functions to make the tables of material/energy.cl. A lane does one node.
#include "material/energy.cl"
#include "material/fresnel.cl"
#include "material/ggx.cl"
#include "sampling/sobol.cl"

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

/// The same points at every node, so that the tables are smooth.
INLINE Vec3 nth_facet(TableNode at, uint n) {
    return ggx_sample_facet(at.alpha, at.view, polar_from_square(stratified_pair(sampler_at(0u, n), 0)));
}

kernel void tabulate_reflection(global float* tables, uint samples) {
    TableNode at = table_node();
    Float total = 0.0f, grazing = 0.0f;
    for (uint n = 0; n < samples; ++n) {
        const Vec3 facet = nth_facet(at, n), light = reflect(at.view, facet);
        const Float weight = light.z > 0.0f ? ggx_unshadowed(at.alpha, at.view, light) : 0.0f;
        total += weight;
        grazing += weight * schlick_weight(dot3(at.view, facet));
    }
    FOR_EACH_LANE(lane, ALL_LANES) {
        const float2 sums = (float2)(LANE(float, total, lane), LANE(float, grazing, lane));
        vstore2(sums / (float)samples, LANE(int, at.node, lane), tables);
    }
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
