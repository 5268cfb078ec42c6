// A point of a shape, for the work that is done one lane at a time.
#pragma once
#include "geometry/mesh.cl"
#include "geometry/ray.cl"

typedef struct {
    int shape, triangle;
    MeshPoint on_mesh;
    float2 uv;  ///< on any other shape
} ShapePoint;

/// Without charts, only meshes have such points.
INLINE bool is_on_mesh(ShapePoint where) { return !HAS_CHARTS || (HAS_MESHES && where.on_mesh.instance); }

INLINE ShapePoint point_on_mesh(const Scene* scene, int shape, int triangle, float2 weights) {
    return (ShapePoint){shape, triangle, mesh_point(scene, shape, triangle, weights)};
}

INLINE ShapePoint point_of_lane(const Scene* scene, Hit hit, uint lane) {
    return point_on_mesh(scene, LANE(int, hit.shape, lane), LANE(int, hit.triangle, lane), weights_of_lane(hit, lane));
}

/// A point with the surface around it.
typedef struct {
    ShapePoint where;
    float3 normal;    ///< outwards, before any texture tilts it
    float side;       ///< 1 if it is seen from outside, else -1
    float3 edges[2];  ///< of its triangle; on any other shape, the steps for a unit of u and of v
} Patch;
