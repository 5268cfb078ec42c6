// From a hit on a triangle to a Surface.
#pragma once
#include "geometry/placement.cl"
#include "geometry/shape_point.cl"
#include "geometry/surface.cl"
#include "geometry/triangle.cl"
#include "math/triple.cl"

/// A triangle in the scene's axes.
typedef struct {
    float3 origin;    ///< its first corner
    float3 edges[2];  ///< from there to the others
    float3 normal;    ///< outwards
    float area;
    float3 magnitudes;  ///< of the numbers that its points are computed from, which rounding is relative to
} PlacedTriangle;

INLINE float3 direction_from_local(global const Instance* instance, float3 v) {
    return instance->axes[0].xyz * v.x + instance->axes[1].xyz * v.y + instance->axes[2].xyz * v.z;
}

/// -1 for a mirrored instance.
INLINE float handedness(global const Instance* instance) { return instance->axes[0].w; }

REUSED PlacedTriangle place_triangle(const Scene* scene, global const Instance* instance, int triangle) {
    const float3 a = triangle_corner(scene->packets, triangle, 0), b = triangle_corner(scene->packets, triangle, 1),
                 c = triangle_corner(scene->packets, triangle, 2);
    PlacedTriangle placed = {a, {b - a, c - a}, .magnitudes = max(max(fabs(a), fabs(b)), fabs(c))};
    if (instance->stored_in >= 0) {
        global const Instance* frame = scene->instances + instance->stored_in;
        const float3 shift = placement_origin(frame->placement), own = placed.magnitudes;
        placed.origin = direction_from_local(frame, a) + shift;
        placed.edges[0] = direction_from_local(frame, placed.edges[0]);
        placed.edges[1] = direction_from_local(frame, placed.edges[1]);
        placed.magnitudes = fabs(frame->axes[0].xyz) * own.x + fabs(frame->axes[1].xyz) * own.y +
                            fabs(frame->axes[2].xyz) * own.z + fabs(shift);
    }
    const float3 across = cross(placed.edges[0], placed.edges[1]) * handedness(instance);
    placed.normal = unit_or(across, (float3)(0.0f, 0.0f, 1.0f));
    placed.area = 0.5f * dot_single(across, placed.normal);
    return placed;
}

/// Keeps a point `margin` inside the edges, so that rounding cannot put it behind a neighbouring wall.
INLINE float3 weights_within(float3 weights, PlacedTriangle triangle, float longest_edge, float margin) {
    // Nearly every point is well inside, and a branch spares it the wait for the division.
    if (-largest_single(-weights) * triangle.area <= margin * longest_edge)
        weights = max(weights, min(margin * longest_edge / max(2.0f * triangle.area, FLT_MIN), 1.0f / 3));
    return weights / (weights.x + weights.y + weights.z);
}

/// The vertices' normals blended, on the side of `facing`. `bulge` receives how far the curved surface that they
/// describe stands above the flat one (Hanika, "Hacking the Shadow Terminator", 2021).
INLINE float3 smooth_normal(const Scene* scene, MeshPoint at, PlacedTriangle triangle, float3 facing, float* bulge) {
    const float3 offset = triangle.edges[0] * at.weights.y + triangle.edges[1] * at.weights.z;
    global const float* stored = attribute_values(scene, at, VERTEX_NORMAL);
    const Placement placement = at.instance->placement;
    const Triple turned = triple_of(normal_from_local(placement, vload3(at.vertices.x, stored)),
                                    normal_from_local(placement, vload3(at.vertices.y, stored)),
                                    normal_from_local(placement, vload3(at.vertices.z, stored)));
    const Triple normals = units_or(turned, facing);
    const float3 cosines = dots(normals, triple_of(facing, facing, facing));
    const float3 rises =
        -dots(triple_of(offset, offset - triangle.edges[0], offset - triangle.edges[1]), normals) * cosines;
    const float3 heights = rises > 0.0f ? rises : 0.0f;
    *bulge = weighted_sum(heights, at.weights);
    const float3 sum = (float3)(weighted_sum(normals.x, at.weights), weighted_sum(normals.y, at.weights),
                                weighted_sum(normals.z, at.weights));
    return unit_or(dot_single(sum, facing) < 0.0f ? -sum : sum, facing);
}

/// A shading normal can mirror the view into the face, or even point away from the viewer, which shows as black rims.
/// Such a one is turned until the mirrored ray just clears the face.
INLINE Vec3 reflecting_outwards(Vec3 shading, Vec3 facing, Vec3 view, Mask lanes) {
    const Vec3 mirrored = reflect(view, shading);
    const Float shortfall = lesser(0.9f * dot3(view, facing), 0.02f) - dot3(mirrored, facing);
    // One that points into the surface mirrors the view as its opposite does.
    FOR_EACH_LANE(lane, lanes & ((shortfall > 0.0f) | (dot3(shading, view) < 0.0f))) {
        const float3 face = lane_of(facing, lane);
        const float3 cleared = unit_or(lane_of(mirrored, lane) + face * max(LANE(float, shortfall, lane), 0.0f), face);
        set_lane(&shading, lane, unit_or(lane_of(view, lane) + cleared, face));
    }
    return shading;
}

/// Fills one lane of `surface`, but for its normal.
INLINE Patch set_mesh_surface(const Scene* scene, ShapePoint where, float3 view, Surface* surface, uint lane) {
    MeshPoint at = where.on_mesh;
    const PlacedTriangle triangle = place_triangle(scene, at.instance, where.triangle);
    const float extent = largest_single(max(fabs(triangle.edges[0]), fabs(triangle.edges[1])));
    at.weights = weights_within(at.weights, triangle, 2.0f * extent, 0x1p-20f * largest_single(triangle.magnitudes));

    const float side = dot_single(view, triangle.normal) > 0.0f ? 1.0f : -1.0f;
    const float3 facing = triangle.normal * side;
    float bulge = 0.0f;
    const float3 smooth =
        has_attribute(at, VERTEX_NORMAL) ? smooth_normal(scene, at, triangle, facing, &bulge) : facing;

    set_lane(&surface->position, lane,
             triangle.origin + (triangle.edges[0] * at.weights.y + triangle.edges[1] * at.weights.z));
    set_lane(&surface->face_normal, lane, facing);
    LANE(int, surface->from_outside, lane) = side > 0.0f ? (LANES == 1 ? 1 : -1) : 0;
    LANE(float, surface->margin, lane) = 0x1p-21f * dot_single(fabs(facing), triangle.magnitudes) + 0x1p-22f * extent;
    LANE(float, surface->bulge, lane) = bulge;
    return (Patch){{where.shape, where.triangle, at}, smooth * side, side, {triangle.edges[0], triangle.edges[1]}};
}
