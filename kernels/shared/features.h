// The one list of what a build of the kernels can leave out. The host has a `Feature` for each row, and the kernels a
// macro HAS_ and its name, which is 0 or 1. A row says which kernels are the simplest to need it:
//
//   surfaces   all, even those that only find a surface and its colour
//   guides     those that also look through glass, for the denoiser
//   lighting   only those that carry light
//
// scene/parameters.hpp says which features a material needs.
#pragma once

#define FEATURES(FEATURE)                   \
    /* kinds of build: see `Build` */       \
    FEATURE(EVERYTHING, surfaces)           \
    FEATURE(COMPACT_CODE, surfaces)         \
    /* geometry */                          \
    FEATURE(ELLIPSOIDS, surfaces)           \
    FEATURE(MESHES, surfaces)               \
    FEATURE(TREE, surfaces)                 \
    FEATURE(SHAPE_NODES, surfaces)          \
    FEATURE(CUTOUTS, surfaces)              \
    FEATURE(SINGLE_SIDES, surfaces)         \
    FEATURE(HIDDEN_OBJECTS, surfaces)       \
    /* textures */                          \
    FEATURE(TEXTURES, surfaces)             \
    FEATURE(DEEP_TEXTURES, surfaces)        \
    FEATURE(TILES, surfaces)                \
    FEATURE(TEXEL_PAGES, surfaces)          \
    FEATURE(CHARTS, surfaces)               \
    FEATURE(BUMP, surfaces)                 \
    /* the view */                          \
    FEATURE(LENS, surfaces)                 \
    FEATURE(DOME, surfaces)                 \
    FEATURE(BACKDROP, surfaces)             \
    FEATURE(PANELS, surfaces)               \
    /* kinds of material */                 \
    FEATURE(UNLIT, surfaces)                \
    FEATURE(SMOOTH_GLASS, guides)           \
    FEATURE(ROUGH_GLASS, lighting)          \
    FEATURE(PBR, lighting)                  \
    FEATURE(CATCHER, lighting)              \
    FEATURE(SHADOW_FADE, lighting)          \
    FEATURE(CAUGHT_GLASS, lighting)         \
    /* layers of pbr */                     \
    FEATURE(COAT, lighting)                 \
    FEATURE(COAT_NORMAL, lighting)          \
    FEATURE(SHEEN, lighting)                \
    FEATURE(IRIDESCENCE, lighting)          \
    FEATURE(SPECULAR, lighting)             \
    FEATURE(ANISOTROPY, lighting)           \
    FEATURE(GLOSSINESS, surfaces)           \
    FEATURE(TRANSMISSION, lighting)         \
    FEATURE(CLEAR_WALLS, lighting)          \
    FEATURE(DIFFUSE_TRANSMISSION, lighting) \
    /* volumes */                           \
    FEATURE(SOLID, guides)                  \
    FEATURE(ATTENUATION, guides)            \
    FEATURE(NESTING, guides)                \
    FEATURE(DISPERSION, lighting)           \
    FEATURE(SCATTERING, surfaces)           \
    FEATURE(SUBSURFACE, lighting)           \
    /* lights */                            \
    FEATURE(EMISSION, lighting)             \
    FEATURE(FRONT_EMISSION, lighting)       \
    FEATURE(LIGHT_GROUPS, lighting)         \
    FEATURE(LOBE_LAYERS, lighting)          \
    FEATURE(AREA_LIGHTS, lighting)          \
    FEATURE(PUNCTUAL_LIGHTS, lighting)      \
    FEATURE(NO_OCCLUSION, lighting)         \
    FEATURE(PANES, lighting)                \
    FEATURE(GUIDING, lighting)              \
    FEATURE(CAUSTICS, lighting)
