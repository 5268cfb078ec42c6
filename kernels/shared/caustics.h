// docs/caustics.md says how these fit together.
#pragma once
#include "shared/film.h"
#include "shared/lights.h"
SHARED_BEGIN

/// A set of photons lights 2 ^ this many samples of one group, of every pixel. Sets are numbered like samples: the
/// groups take turns.
enum { SET_SAMPLE_BITS = 3, SAMPLES_IN_ROUND = SAMPLE_GROUPS << SET_SAMPLE_BITS };

/// The map's bright part is cut into this many slots, as the whole is for shadow rays.
enum { BRIGHT_SLOTS = 1 << 13 };

/// For a target's shape: all that are too large to be aimed at as a whole.
enum { LARGE_SHAPES = -2 };

/// A shape that photons are aimed at.
typedef struct {
    float4 sphere;  ///< around it
    float4 reach;   ///< half the size of a box about the same centre; w is 0 if the sphere is the tighter
    uint cdf;       ///< the probability of the targets before it, times 2^32

    uint cdf_step;  ///< its own, likewise, less one
    int shape;
    int unused;
} PhotonTarget;
ASSERT_SIZE(PhotonTarget, 48);

typedef struct {
    float4 place;     ///< w: the bits of the next photon's index in its cell, or of -1
    float4 to_light;  ///< w: the camera's MIS weight for its path (caustics/weights.cl); -1 if only wide scatterings
                      ///< gather it
    float4 light;     ///< its flux over the area of its disc; w: its facts (caustics/grid.cl)
} Photon;
ASSERT_SIZE(Photon, 48);

/// A path from a light leaves at most this many.
enum { PHOTONS_OF_PATH = 2 };

/// On average, once a crowded cell has been thinned.
enum { MOST_PHOTONS_IN_CELL = 64 };

/// In pixels. It shrinks from round to round, slowly enough that the noise vanishes as well as the
/// blur (Knaus and Zwicker, "Progressive Photon Mapping: A Probabilistic Approach", 2011).
SHARED_FUNCTION float photon_radius(uint set) {
    const uint round = set / SAMPLE_GROUPS;
    const float eighth_root = sqrt(sqrt(sqrt((float)(round + 1))));
    return 1.4f / (eighth_root * sqrt(eighth_root));
}

typedef struct {
    float4 view;    ///< a sphere around most of what the camera sees
    float4 image;   ///< of that sphere, in the nearest large shape that it does not touch; or else itself
    float4 source;  ///< where most photons come from: a point, or a direction if w is 0
    int targets;
    float large_probability;           ///< of aiming at LARGE_SHAPES
    float probabilities[LIGHT_KINDS];  ///< that a photon comes from each kind of light
    float bright_excess;               ///< where the map's bright part begins, above the floor of its importance
    float per_bright;                  ///< makes the luminance above that a pdf
    float pixel_size;                  ///< as Camera's, for all projections
    float merge_factor;                ///< see caustics/weights.cl
    float bright_radiance;             ///< where it begins as a ray sees it
    float cutaway_probability;         ///< that a photon is for what is seen as a cutaway (material/sides.cl)
    float typical_light;               ///< the scale of the radiance that photons bring
} Caustics;
ASSERT_SIZE(Caustics, 96);

/// The sets that one launch works on, which lie side by side in the arrays of photons and of cells.
typedef struct {
    uint first_set;
    uint paths;                  ///< in each set; a multiple of any number of lanes
    uint column_bits, row_bits;  ///< of each set's grid
    uint origins_at;  ///< with light groups: the int of the array of photons from which each has its LightOrigin
} PhotonSets;
ASSERT_SIZE(PhotonSets, 20);

/// A pixel has this many cells along each side, in the random numbers that place its samples (caustics/glint.cl).
enum { GLINT_SIDE = 4, WHOLE_PIXEL = -1 };

typedef struct {
    uint pixel;
    int cell;
} GlintCell;

/// A survey gives the distance between a path's last direction and the bright part. These are for paths that end
/// otherwise: after scattering smoothly, or at once.
enum { GAP_IF_SMOOTH = 2, GAP_IF_ROUGH = 3 };

/// Paths are numbered by set, then by cell of a list, and then within the cell.
typedef struct {
    uint first_set;
    uint cells;
    uint path_bits;  ///< a cell has 2 ^ this many paths in each set
    uint end_path;
} GlintSearch;

enum { TASK_PHOTONS, TASK_GATHER, TASK_GLINTS, TASK_SOURCES };

/// A launch of entry/caustics.cl.
typedef struct {
    int kind;
    uint first_item, end_item;
    uint is_survey;   ///< for gathering and glints
    PhotonSets sets;  ///< for photons and gathering
    Launch pixels;    ///< for gathering, and for the light groups of glints
    GlintSearch search;
} CausticTask;

/// Of a pixel's place in the film's caustics, which its light rows follow. It works on lanes too.
#define caustics_index(launch, set, pixel)                                                          \
    ((((set) & (launch).set_mask) * (launch).band.pixels + ((pixel) - (launch).band.first_pixel)) * \
     (1 + (launch).light_rows))

SHARED_END
