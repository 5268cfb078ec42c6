// The one list of the arrays that every tracing kernel receives. The kernels' Scene and the host's SceneBuffers have a
// member for each.
#pragma once
#include "shared/area_light.h"
#include "shared/bvh.h"
#include "shared/mesh.h"
#include "shared/punctual.h"
#include "shared/settings.h"
#include "shared/texture.h"
#include "shared/volume.h"

#define SCENE_BUFFERS(BUFFER)              \
    BUFFER(Cluster, clusters)              \
    BUFFER(float4, spheres)                \
    BUFFER(Placement, ellipsoids)          \
    BUFFER(Plane, planes)                  \
    BUFFER(Chart, charts)                  \
    BUFFER(BvhNode, shape_nodes)           \
    BUFFER(BvhNode, mesh_nodes)            \
    BUFFER(TrianglePacket, packets)        \
    BUFFER(TriangleSource, sources)        \
    BUFFER(uint, solid_faces)              \
    BUFFER(Instance, instances)            \
    BUFFER(float, attributes)              \
    BUFFER(int, shape_materials)           \
    BUFFER(int, shape_objects)             \
    BUFFER(int, shape_light_groups)        \
    BUFFER(float4, materials)              \
    BUFFER(int, shape_ranks)               \
    BUFFER(Volume, volumes)                \
    BUFFER(Texture, textures)              \
    BUFFER(uint, texels)                   \
    BUFFER(float, energy)                  \
    BUFFER(MapTables, map_tables)          \
    BUFFER(float, plain_map)               \
    BUFFER(Panel, panels)                  \
    BUFFER(Irradiance, irradiance)         \
    BUFFER(AreaLight, area_lights)         \
    BUFFER(float, area_light_probability)  \
    BUFFER(PunctualLight, punctual_lights) \
    BUFFER(float4, bright_slots)           \
    BUFFER(PhotonTarget, photon_targets)   \
    BUFFER(float, photon_densities)        \
    BUFFER(MapBins, map_bins)              \
    BUFFER(ushort, cell_of_place)          \
    BUFFER(CellLight, cell_lights)         \
    BUFFER(GuideTables, guide_tables)      \
    BUFFER(Lesson, lesson)                 \
    BUFFER(float, filter)

/// They follow in kernels that are built with HAS_TEXEL_PAGES, where `texels` is the first page.
#define FURTHER_TEXEL_PAGES(BUFFER) \
    BUFFER(uint, texels_1)          \
    BUFFER(uint, texels_2)          \
    BUFFER(uint, texels_3)          \
    BUFFER(uint, texels_4)          \
    BUFFER(uint, texels_5)          \
    BUFFER(uint, texels_6)          \
    BUFFER(uint, texels_7)
