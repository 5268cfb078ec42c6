// The scene as the kernels receive it. render/device_scene.cpp passes the arguments in this order.
#pragma once
#include "geometry/queries.cl"
#include "material/bsdf.cl"
#include "shared/settings.h"
#include "texture/map.cl"

/// The map's texels travel beside this, because an image cannot be a member of a struct.
typedef struct {
    constant Settings* settings;
    Shapes shapes;
    global const int* shape_materials;
    global const Material* materials;
    EnergyTables energy;
    global const float4* map_slots;
    global const float* filter;
} Scene;

// clang-format off
#define SCENE_PARAMETERS                            \
    constant Settings* settings,                    \
    global const float4* restrict spheres,          \
    global const Placement* restrict ellipsoids,    \
    global const Ground* restrict grounds,          \
    global const BvhNode* restrict nodes,           \
    global const TrianglePacket* restrict packets,  \
    global const TriangleSource* restrict sources,  \
    global const Instance* restrict instances,      \
    global const float* restrict attributes,        \
    global const Texturing* restrict texturings,    \
    global const uchar4* restrict texels,           \
    global const int* restrict shape_materials,     \
    global const Material* restrict materials,      \
    global const float* restrict energy,            \
    global const float4* restrict map_slots,        \
    global const float* restrict filter,            \
    MapTexels map

#define SCENE_FROM_PARAMETERS {                                        \
    settings,                                                          \
    {settings->shape_counts, spheres, ellipsoids, grounds, nodes,      \
     {packets, sources, instances, attributes, texturings, texels}},   \
    shape_materials, materials, {energy, settings->multiscatter != 0}, \
    map_slots, filter}
// clang-format on

/// Lanes that hit nothing get the first shape's.
INLINE Int material_of(const Scene* scene, Hit hit) {
    return gather_int(scene->shape_materials, max(hit.shape, (Int)0));
}
