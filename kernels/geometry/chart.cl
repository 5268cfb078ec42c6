// Coordinates on spheres, ellipsoids and planes. One lane at a time.
#pragma once
#include "geometry/shape_point.cl"
#include "math/trig.cl"

INLINE bool is_round(Chart chart) { return chart.rows[2].w != 0.0f; }

/// Where a round shape with this outward normal is, as the unit sphere. A normal keeps its precision on a small ball
/// far away, and a position does not.
INLINE float3 on_unit_sphere(Chart chart, float3 normal) {
    return unit_or((float3)(dot_single(chart.rows[0].xyz, normal), dot_single(chart.rows[1].xyz, normal),
                            dot_single(chart.rows[2].xyz, normal)),
                   normal);
}

INLINE float turns_of(float y, float x) {
    Float turns = atan2_turns((Float)y, (Float)x);
    return LANE(float, turns, 0);
}

/// `normal` points outwards.
INLINE ShapePoint point_on_chart(const Scene* scene, int shape, float3 position, float3 normal) {
    const Chart chart = scene->charts[shape];
    ShapePoint where = {shape};
    if (is_round(chart)) {
        const float3 p = on_unit_sphere(chart, normal);
        where.uv = (float2)(0.5f + turns_of(p.x, p.z), 2.0f * turns_of(sqrt(p.x * p.x + p.z * p.z), p.y));
    } else {
        where.uv = (float2)(dot_single(chart.rows[0].xyz, position) + chart.rows[0].w,
                            dot_single(chart.rows[1].xyz, position) + chart.rows[1].w);
    }
    return where;
}

/// On any shape. `point` is for one that is no mesh.
INLINE ShapePoint point_of_hit(const Scene* scene, Hit hit, SurfacePoint point, uint lane) {
    const int shape = LANE(int, hit.shape, lane);
    if (!USES(scene, CHARTS) || (USES(scene, MESHES) && shape >= first_instance(scene)))
        return point_of_lane(scene, hit, lane);
    return point_on_chart(scene, shape, lane_of(point.position, lane), lane_of(point.normal, lane));
}

INLINE Patch patch_on_chart(const Scene* scene, int shape, float3 position, float3 normal, float side) {
    const Chart chart = scene->charts[shape];
    const float3 x = chart.rows[0].xyz, y = chart.rows[1].xyz, z = chart.rows[2].xyz;
    Patch patch = {point_on_chart(scene, shape, position, normal), normal, side};
    if (is_round(chart)) {
        const float3 p = on_unit_sphere(chart, normal);
        const float3 outwards = unit_or((float3)(p.x, 0.0f, p.z), (float3)(0.0f, 0.0f, 1.0f));
        const float ring = max(dot_single(p, outwards), 1e-6f);  // at a pole, u has no direction of its own
        patch.edges[0] = (x * outwards.z - z * outwards.x) * (2.0f * PI * ring);
        patch.edges[1] = ((x * outwards.x + z * outwards.z) * p.y - y * ring) * PI;
    } else {
        const float per_volume = 1.0f / dot_single(normal, cross(x, y));
        patch.edges[0] = cross(y, normal) * per_volume;
        patch.edges[1] = cross(normal, x) * per_volume;
    }
    return patch;
}

/// A bound on the rounding error of a point of the shape.
INLINE float chart_margin(const Scene* scene, int shape, float3 position) {
    const Chart chart = scene->charts[shape];
    const float3 reach = shape < first_plane(scene)
                             ? fabs(chart.rows[0].xyz) + fabs(chart.rows[1].xyz) + fabs(chart.rows[2].xyz)
                             : fabs(scene->planes[shape - first_plane(scene)].anchor.xyz);
    return 0x1p-20f * largest_single(reach + fabs(position)) + 1e-20f;
}
