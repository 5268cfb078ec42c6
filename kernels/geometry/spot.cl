// A point of a shape, for the work that is done one lane at a time.
#pragma once
#include "geometry/mesh.cl"
#include "geometry/ray.cl"

typedef struct {
    int shape, triangle;
    MeshPoint on_mesh;
    float2 uv;  ///< on any other shape
} Spot;

/// Without charts, only meshes have spots.
INLINE bool is_on_mesh(Spot spot) { return !HAS_CHARTS || (HAS_MESHES && spot.on_mesh.instance); }

INLINE Spot spot_on_mesh(const Scene* scene, int shape, int triangle, float2 weights) {
    return (Spot){shape, triangle, mesh_point(scene, shape, triangle, weights)};
}

INLINE Spot spot_of_lane(const Scene* scene, Hit hit, uint lane) {
    return spot_on_mesh(scene, LANE(int, hit.shape, lane), LANE(int, hit.triangle, lane), weights_of_lane(hit, lane));
}

/// A spot with the surface around it.
typedef struct {
    Spot spot;
    float3 normal;    ///< outwards, before any texture tilts it
    float side;       ///< 1 if it is seen from outside, else -1
    float3 edges[2];  ///< of its triangle; on any other shape, the steps for a unit of u and of v
} Patch;
