// docs/guiding.md says how these fit together.
#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// A place is a facing, above the Morton code of a box of the grid. Facings are -X, +X, -Y, +Y, -Z, +Z, and all ways.
enum { GRID_SIDE = 64, BOX_BITS = 18, GRID_FACINGS = 7, GRID_PLACES = GRID_FACINGS << BOX_BITS };

/// A cell is a run of places that share what is learned.
enum { MOST_GUIDE_CELLS = 1 << 10 };

/// Directions are sorted into bins, by their longitude and latitude on the map. A bin's number is its Morton code.
enum { BIN_COLUMNS = 32, BIN_ROWS = 16, BINS = BIN_COLUMNS * BIN_ROWS, SLOTS_OF_BIN = 128 };

#define spread_by_two(x) (((x)&1) | ((x)&2) << 1 | ((x)&4) << 2 | ((x)&8) << 3 | ((x)&16) << 4)
#define every_second(x) (((x)&1) | ((x) >> 1 & 2) | ((x) >> 2 & 4) | ((x) >> 3 & 8) | ((x) >> 4 & 16))
#define bin_at(column, row) (spread_by_two(column) | spread_by_two(row) << 1)

typedef struct {
    float power[BINS];                 ///< the luminance of the texels, integrated over the bin's solid angle
    float4 slots[BINS][SLOTS_OF_BIN];  ///< of about equal power, as those of MapTables
} MapBins;

/// A sample draws one of these evenly, and a bin's probability is its share of them.
enum { TICKETS = 512 };

enum { FIELD_BITS = 10, FIELD_MASK = (1 << FIELD_BITS) - 1 };

/// Each word has a field for bounces, and then one for shadow rays.
typedef struct {
    int bin_of_ticket[TICKETS];  ///< a third field has a shadow ray's place among the tickets of its bin
    int tickets_of_bin[BINS];
} GuideTables;

/// The luminances that a white surface has in a cell.
typedef struct {
    float bounced;  ///< from what bounces find
    float steady;   ///< from what shadow rays find, as far as all of the cell has it
    float noise;    ///< the deviation of what one shadow ray finds of the map
    float guided;   ///< the share of the bounces that the guide should pick
} CellLight;

/// Of the tallies of the cells that follow it. `typical` is a pixel's light.
SHARED_FUNCTION float tally_unit(CellLight light, float typical) { return light.bounced + 0.02f * typical; }

/// The cells that a round of learning fills.
typedef struct {
    int parents[MOST_GUIDE_CELLS];  ///< the cell of the round before that each starts from
    uchar facings[MOST_GUIDE_CELLS];
    ushort cell_of_place[GRID_PLACES];
} Lesson;

/// Sums of whole numbers, which threads may add in any order.
enum { TALLY_ONE = 256, SQUARES_ONE = 16, LARGEST_TALLIED = 128 };

typedef struct {
    uint trials;        ///< bounces in the low half, and all rays that could have seen the map in the high half
    uint open;          ///< the squared cosine, where they saw it
    uint sum, squares;  ///< of the light that bounces found, times the cosine
} BinTally;

typedef struct {
    uint vertices;
    uint direct_low, direct_high;
    uint unused;
    BinTally bins[BINS];
} CellTally;

/// A random choice of the vertices of a round: each word keeps the largest that it was given, and its top byte is
/// random. Below that is a place or, while there is no grid, the top of a coordinate.
enum { NOTES = 3 << 14, NOTE_BITS = 24 };

typedef struct {
    float4 grid;          ///< its middle, and one over its reach; 0 while there is none
    float4 texel_to_bin;  ///< see guiding/bins.cl; 0 if texels are about as large as bins
    float light;          ///< of a typical pixel
    int is_learning;
    float most_shadow_rays;  ///< of a vertex
    int unused;
} Guiding;
ASSERT_SIZE(Guiding, 48);

SHARED_END
