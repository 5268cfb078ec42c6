// The scene as the kernels receive it. render/device_scene.cpp passes the arguments in this order.
#pragma once
#include "geometry/queries.cl"
#include "light/environment.cl"
#include "light/lamp.cl"
#include "material/bsdf.cl"
#include "shared/settings.h"

/// The map's texels travel beside this, because an image cannot be a member of a struct.
typedef struct {
    constant Settings* settings;
    Shapes shapes;
    global const int* shape_materials;
    global const Material* materials;
    EnergyTables energy;
    global const MapTables* map_tables;
    global const float* irradiance;
    Lamps lamps;
    global const float* filter;
} Scene;

// clang-format off
#define SCENE_PARAMETERS                            \
    constant Settings* settings,                    \
    global const Cluster* restrict clusters,        \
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
    global const MapTables* restrict map_tables,    \
    global const float* restrict irradiance,        \
    global const Lamp* restrict lamps,              \
    global const float* restrict lamp_odds,         \
    global const float* restrict filter,            \
    MapTexels map

#define SCENE_FROM_PARAMETERS {                                        \
    settings,                                                          \
    {settings->shape_index, clusters, spheres, ellipsoids, grounds,   \
     nodes,                                                            \
     {packets, sources, instances, attributes, texturings, texels}},   \
    shape_materials, materials, {energy, settings->multiscatter != 0}, \
    map_tables, irradiance, {settings->lamps, lamps, lamp_odds}, filter}
// clang-format on

/// Lanes that hit nothing get the first shape's.
INLINE Int material_of(const Scene* scene, Hit hit) {
    return gather_int(scene->shape_materials, max(hit.shape, (Int)0));
}

INLINE Mask is_catcher(const Scene* scene, Hit hit) {
    return bits_as_int(material_row(scene->materials, material_of(scene, hit), MATERIAL_COLOR_ROW).w) ==
           MATERIAL_CATCHER;
}

/// The radiance that the hits of `lanes` give off.
INLINE Vec3 emission_at(const Scene* scene, Hit hit, Mask lanes) {
    Vec3 emission = xyz(material_row(scene->materials, material_of(scene, hit), MATERIAL_EMISSION_ROW));
#if HAS_TEXTURES
    const Meshes* meshes = &scene->shapes.meshes;
    const int first = first_instance(&scene->shapes);
    FOR_EACH_LANE(lane, lanes & (hit.shape >= first) & (largest(emission) > 0.0f)) {
        const MeshPoint at = mesh_point(meshes, LANE(int, hit.shape, lane) - first, LANE(int, hit.triangle, lane),
                                        weights_of_lane(hit, lane));
        set_lane(&emission, lane, lane_of(emission, lane) * texture_value(meshes, at, TEXTURE_EMISSION).xyz);
    }
#endif
    return emission;
}
