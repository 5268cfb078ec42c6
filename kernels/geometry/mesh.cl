// What a mesh's vertices say at a point of a triangle.
#pragma once
#include "math/single.cl"
#include "scene/scene.cl"

typedef struct {
    global const Instance* instance;
    uint3 vertices;
    float3 weights;
} MeshPoint;

INLINE MeshPoint mesh_point(const Scene* scene, int shape, int triangle, float2 weights) {
    return (MeshPoint){scene->instances + (shape - first_instance(scene)), vload3(0, scene->sources[triangle].vertices),
                       (float3)(1.0f - weights.x - weights.y, weights)};
}

INLINE bool has_attribute(MeshPoint at, int attribute) {
    return (!HAS_CHARTS || at.instance) && at.instance->attributes[attribute] >= 0;
}

INLINE global const float* attribute_values(const Scene* scene, MeshPoint at, int attribute) {
    return scene->attributes + at.instance->attributes[attribute];
}

/// For colours and tangents, which have four floats a vertex.
INLINE float4 interpolated(const Scene* scene, MeshPoint at, int attribute) {
    global const float* values = attribute_values(scene, at, attribute);
    return vload4(at.vertices.x, values) * at.weights.x + vload4(at.vertices.y, values) * at.weights.y +
           vload4(at.vertices.z, values) * at.weights.z;
}

INLINE float2 vertex_uv(const Scene* scene, MeshPoint at, int set, uint vertex) {
    return has_attribute(at, VERTEX_UV0 + set) ? vload2(vertex, attribute_values(scene, at, VERTEX_UV0 + set))
                                               : (float2)0.0f;
}

INLINE float2 mesh_uv(const Scene* scene, MeshPoint at, int set) {
    return vertex_uv(scene, at, set, at.vertices.x) * at.weights.x +
           vertex_uv(scene, at, set, at.vertices.y) * at.weights.y +
           vertex_uv(scene, at, set, at.vertices.z) * at.weights.z;
}
