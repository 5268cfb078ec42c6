// What a mesh's vertices and textures say at a point of a triangle.
#pragma once
#include "shared/mesh.h"
#include "texture/image.cl"

typedef struct {
    global const TrianglePacket* packets;
    global const TriangleSource* sources;
    global const Instance* instances;
    global const float* attributes;
    global const Texturing* texturings;
    global const uchar4* texels;
} Meshes;

typedef struct {
    global const Instance* instance;
    global const Texturing* texturing;
    uint3 vertices;
    float3 weights;
} MeshPoint;

INLINE MeshPoint mesh_point(const Meshes* meshes, int instance, int triangle, float2 weights) {
    return (MeshPoint){meshes->instances + instance, meshes->texturings + meshes->instances[instance].texturing,
                       vload3(0, meshes->sources[triangle].vertices), (float3)(1.0f - weights.x - weights.y, weights)};
}

INLINE bool has_attribute(MeshPoint at, int attribute) { return at.instance->attributes[attribute] >= 0; }

INLINE global const float* attribute_values(const Meshes* meshes, MeshPoint at, int attribute) {
    return meshes->attributes + at.instance->attributes[attribute];
}

/// For colours and tangents, which have four floats a vertex.
INLINE float4 interpolated(const Meshes* meshes, MeshPoint at, int attribute) {
    global const float* values = attribute_values(meshes, at, attribute);
    return vload4(at.vertices.x, values) * at.weights.x + vload4(at.vertices.y, values) * at.weights.y +
           vload4(at.vertices.z, values) * at.weights.z;
}

INLINE float2 vertex_uv(const Meshes* meshes, MeshPoint at, int set, uint vertex) {
    return has_attribute(at, VERTEX_UV0 + set) ? vload2(vertex, attribute_values(meshes, at, VERTEX_UV0 + set))
                                               : (float2)0.0f;
}

INLINE bool has_texture(MeshPoint at, int role) { return HAS_TEXTURES && at.texturing->textures[role].width > 0; }

/// 1 where the material has no such texture.
INLINE float4 texture_value(const Meshes* meshes, MeshPoint at, int role) {
    if (!has_texture(at, role)) return 1.0f;
    global const Texture* texture = at.texturing->textures + role;
    const int set = texture->uv_set;
    const float2 uv = vertex_uv(meshes, at, set, at.vertices.x) * at.weights.x +
                      vertex_uv(meshes, at, set, at.vertices.y) * at.weights.y +
                      vertex_uv(meshes, at, set, at.vertices.z) * at.weights.z;
    return texture_lookup(meshes->texels, texture, uv, role == TEXTURE_COLOR || role == TEXTURE_EMISSION);
}

INLINE float4 color_and_alpha(const Meshes* meshes, MeshPoint at) {
    const float4 color = texture_value(meshes, at, TEXTURE_COLOR);
    return has_attribute(at, VERTEX_COLOR) ? color * interpolated(meshes, at, VERTEX_COLOR) : color;
}

/// Whether a ray passes as if the triangle were not there. A blended surface stops a share alpha of the rays.
INLINE bool is_cut_out(const Meshes* meshes, MeshPoint at, float chance) {
    if (at.texturing->alpha_mode == ALPHA_OPAQUE) return false;
    const float alpha = at.texturing->alpha * color_and_alpha(meshes, at).w;
    return at.texturing->alpha_mode == ALPHA_MASK ? alpha < at.texturing->alpha_cutoff : alpha <= chance;
}
