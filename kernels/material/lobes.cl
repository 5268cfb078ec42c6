// The lists of lobes. material/bsdf.cl and the tests walk them.
#pragma once
#include "material/lobes/clear_wall.cl"
#include "material/lobes/coat.cl"
#include "material/lobes/diffuse.cl"
#include "material/lobes/diffuse_transmission.cl"
#include "material/lobes/iridescence.cl"
#include "material/lobes/mirror.cl"
#include "material/lobes/phase.cl"
#include "material/lobes/rough_glass.cl"
#include "material/lobes/sheen.cl"
#include "material/lobes/smooth_glass.cl"
#include "material/lobes/solid.cl"
#include "material/lobes/specular.cl"
#include "material/lobes/subsurface.cl"
#include "material/lobes/thin_wall.cl"
#include "material/lobes/unlit.cl"

/// In place of a feature, for a lobe that costs less than asking whether a lane needs it.
#define ALWAYS 2

/// Kinds of material that are one lobe: its name, its struct, the feature that builds it, and the kind.
#define SINGLE_LOBES(LOBE)                                                   \
    LOBE(diffuse, Diffuse, ALWAYS, MATERIAL_DIFFUSE)                         \
    LOBE(mirror, Mirror, ALWAYS, MATERIAL_MIRROR)                            \
    LOBE(smooth_glass, SmoothGlass, HAS_SMOOTH_GLASS, MATERIAL_SMOOTH_GLASS) \
    LOBE(rough_glass, RoughGlass, HAS_ROUGH_GLASS, MATERIAL_ROUGH_GLASS)     \
    LOBE(phase, Phase, HAS_SCATTERING, MATERIAL_PHASE)

/// The layers of `pbr`, from the top down. docs/materials.md has the formulas.
#define PBR_LOBES(LOBE)                                                   \
    LOBE(coat, Coat, COAT)                                                \
    LOBE(sheen, Sheen, SHEEN)                                             \
    LOBE(iridescence, Iridescence, IRIDESCENCE)                           \
    LOBE(specular, Specular, PBR)                                         \
    LOBE(clear_wall, ClearWall, CLEAR_WALLS)                              \
    LOBE(thin_wall, ThinWall, TRANSMISSION)                               \
    LOBE(solid, Solid, SOLID)                                             \
    LOBE(diffuse_transmission, DiffuseTransmission, DIFFUSE_TRANSMISSION) \
    LOBE(subsurface, Subsurface, SUBSURFACE)                              \
    LOBE(diffuse, Diffuse, PBR)
