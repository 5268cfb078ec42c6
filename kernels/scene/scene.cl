// The scene as the kernels receive it.
#pragma once
#include "math/lanes.cl"
#include "scene/features.cl"
#include "shared/buffers.h"
#include "texture/map.cl"

#define AS_MEMBER(Element, name) global const Element* name;
#define AS_PARAMETER(Element, name) global const Element *restrict name,
#define AS_VALUE(Element, name) name,

#if HAS_TEXEL_PAGES
#define KERNEL_BUFFERS(BUFFER) SCENE_BUFFERS(BUFFER) FURTHER_TEXEL_PAGES(BUFFER)
#else
#define KERNEL_BUFFERS(BUFFER) SCENE_BUFFERS(BUFFER)
#endif

/// The map's texels travel beside this, because an image cannot be a member of a struct.
typedef struct {
    KERNEL_BUFFERS(AS_MEMBER)
    constant Settings* settings;
    ShapeIndex index;
    FeatureSet features;
    global float4* light_sums;  ///< where this launch sorts light into its groups (light/groups.cl)
    int light_rows, light_groups;
    global uint* notes;  ///< and where it learns (guiding/learning.cl)
    global CellTally* cell_tallies;
} Scene;

#define SCENE_PARAMETERS KERNEL_BUFFERS(AS_PARAMETER) constant Settings *settings, MapTexels map
#define SCENE_FROM_PARAMETERS \
    { KERNEL_BUFFERS(AS_VALUE) settings, settings->shape_index, feature_set(settings->features) }

INLINE int first_ellipsoid(const Scene* scene) { return scene->index.spheres; }
INLINE int first_plane(const Scene* scene) { return first_ellipsoid(scene) + scene->index.ellipsoids; }
INLINE int first_instance(const Scene* scene) { return first_plane(scene) + scene->index.planes; }
