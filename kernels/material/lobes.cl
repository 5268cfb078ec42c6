// The lists of lobes. material/bsdf.cl and the tests walk them.
#pragma once
#include "material/lobes/coat.cl"
#include "material/lobes/diffuse.cl"
#include "material/lobes/diffuse_transmission.cl"
#include "material/lobes/iridescence.cl"
#include "material/lobes/mirror.cl"
#include "material/lobes/rough_glass.cl"
#include "material/lobes/sheen.cl"
#include "material/lobes/smooth_glass.cl"
#include "material/lobes/specular.cl"
#include "material/lobes/thin_wall.cl"
#include "material/lobes/unlit.cl"

/// In place of a feature, for a lobe that costs less than asking whether a lane needs it.
#define ALWAYS 2

/// Kinds of material that are one lobe: its name, its struct, the feature that builds it, and the kind.
#define SINGLE_LOBES(LOBE)                                                   \
    LOBE(diffuse, Diffuse, ALWAYS, MATERIAL_DIFFUSE)                         \
    LOBE(mirror, Mirror, ALWAYS, MATERIAL_MIRROR)                            \
    LOBE(smooth_glass, SmoothGlass, HAS_SMOOTH_GLASS, MATERIAL_SMOOTH_GLASS) \
    LOBE(rough_glass, RoughGlass, HAS_ROUGH_GLASS, MATERIAL_ROUGH_GLASS)

/// The layers of `pbr`, from the top down. None is smooth. docs/materials.md has the formulas.
#define PBR_LOBES(LOBE)                                                       \
    LOBE(coat, Coat, HAS_COAT)                                                \
    LOBE(sheen, Sheen, HAS_SHEEN)                                             \
    LOBE(iridescence, Iridescence, HAS_IRIDESCENCE)                           \
    LOBE(specular, Specular, ALWAYS)                                          \
    LOBE(thin_wall, ThinWall, HAS_TRANSMISSION)                               \
    LOBE(diffuse_transmission, DiffuseTransmission, HAS_DIFFUSE_TRANSMISSION) \
    LOBE(diffuse, Diffuse, ALWAYS)
