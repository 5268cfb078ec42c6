// The steps of a tiled matrix product. A work-group of ITEMS_DOWN x ITEMS_ACROSS work-items makes one tile of C, from
// tiles of A and B that are DEPTH deep. Each work-item keeps ROWS x VECTORS vectors of that tile in registers.
#pragma once

#define ITEMS (ITEMS_DOWN * ITEMS_ACROSS)
#define TILE_ROWS (ITEMS_DOWN * ROWS)
#define TILE_VECTORS (ITEMS_ACROSS * VECTORS)

#include "compute/access.cl"
#include "compute/compensated.cl"

/// Unrolled, so that the block stays in registers.
#define FOR_EACH_IN_BLOCK(row, vector)                      \
    _Pragma("unroll") for (uint row = 0; row < ROWS; ++row) \
        _Pragma("unroll") for (uint vector = 0; vector < VECTORS; ++vector)

/// For loops over a tile. A CPU's tiles are too large to unroll in full.
#if CONTIGUOUS
#define UNROLL_TILE _Pragma("unroll 2")
#else
#define UNROLL_TILE _Pragma("unroll")
#endif

/// Like KERNEL_BODY, but not static: the optimiser would write the address of the kernel's local memory into a static
/// function, where PoCL 3.1 does not replace it with the work-group's own, and all groups would share one tile.
#ifdef __x86_64__
#define TILE_STEP __attribute__((noinline))
#else
#define TILE_STEP INLINE
#endif

/// In local memory. The padding puts neighbouring rows and panels into different banks and cache sets.
typedef struct {
    Float b[ITEMS_ACROSS][DEPTH * VECTORS + 1];  ///< a panel for each column of work-items
    float a[TILE_ROWS][DEPTH + 4];
} Tiles;

/// A work-item's part of C.
typedef struct {
    Float sum[ROWS][VECTORS];
    Float lost[ROWS][VECTORS];  ///< only if COMPENSATED
} Block;

/// The part of a matrix below and to the right of a tile's corner.
typedef struct {
    global const float* corner;
    uint pitch, rows, columns;
} Window;

/// Zeros lie outside the window, so that a tile at the edge is multiplied like any other.
INLINE Float load_vector(Window from, uint row, uint column, bool surely_inside) {
    global const float* start = from.corner + (size_t)row * from.pitch + column;
    if (surely_inside || (row < from.rows && column + LANES <= from.columns)) return load_lanes(start);
    Float values;
#pragma unroll
    for (uint lane = 0; lane < LANES; ++lane)
        LANE(float, values, lane) = row < from.rows && column + lane < from.columns ? start[lane] : 0.0f;
    return values;
}

INLINE void copy_a(local Tiles* tiles, Window a, uint item, bool whole) {
    const uint across = DEPTH / LANES, steps = (TILE_ROWS * across + ITEMS - 1) / ITEMS;
    UNROLL_TILE
    for (uint step = 0; step < steps; ++step) {
        const uint i = share(item, step, steps), row = i / across, column = i % across * LANES;
        if (steps * ITEMS == TILE_ROWS * across || row < TILE_ROWS)
            store_lanes(load_vector(a, row, column, whole), &tiles->a[row][column]);
    }
}

INLINE void copy_b(local Tiles* tiles, Window b, uint item, bool whole) {
    const uint steps = (DEPTH * TILE_VECTORS + ITEMS - 1) / ITEMS;
    UNROLL_TILE
    for (uint step = 0; step < steps; ++step) {
        const uint i = share(item, step, steps), row = i / TILE_VECTORS, vector = i % TILE_VECTORS;
        if (steps * ITEMS == DEPTH * TILE_VECTORS || row < DEPTH)
            tiles->b[vector / VECTORS][row * VECTORS + vector % VECTORS] = load_vector(b, row, vector * LANES, whole);
    }
}

/// A work-item's share of filling local memory. Whole tiles get code without checks, whose reads overlap.
TILE_STEP void copy_tiles(local Tiles* tiles, Window a, Window b, uint item) {
    if (a.rows >= TILE_ROWS && a.columns >= DEPTH && b.columns >= TILE_VECTORS * LANES) {
        copy_a(tiles, a, item, true);
        copy_b(tiles, b, item, true);
    } else {
        copy_a(tiles, a, item, false);
        copy_b(tiles, b, item, false);
    }
}

/// Where a row of a work-item's block lies in the tile.
INLINE uint tile_row(uint item, uint row) {
    return CONTIGUOUS ? item / ITEMS_ACROSS * ROWS + row : row * ITEMS_DOWN + item / ITEMS_ACROSS;
}

/// Adds the product of the tiles to a work-item's block.
TILE_STEP void multiply_tiles(Block* block, local const Tiles* tiles, uint item) {
    local const Float* panel = tiles->b[item % ITEMS_ACROSS];
    local const float(*rows)[DEPTH + 4] = &tiles->a[tile_row(item, 0)];
    Float sum[ROWS][VECTORS];
    FOR_EACH_IN_BLOCK(row, vector) sum[row][vector] = COMPENSATED ? (Float)0.0f : block->sum[row][vector];
    UNROLL_TILE
    for (size_t k = 0; k < DEPTH; ++k) {
        FOR_EACH_IN_BLOCK(row, vector) { sum[row][vector] += rows[tile_row(0, row)][k] * panel[k * VECTORS + vector]; }
    }
    FOR_EACH_IN_BLOCK(row, vector) {
        if (COMPENSATED)
            ADD_COMPENSATED(Float, block->sum[row][vector], block->lost[row][vector], sum[row][vector]);
        else
            block->sum[row][vector] = sum[row][vector];
    }
}

/// `corner` is the tile's in C, which goes on for `rows` and `columns` from there.
TILE_STEP void store_block(const Block* block, global float* corner, uint pitch, uint rows, uint columns, uint item) {
    FOR_EACH_IN_BLOCK(block_row, vector) {
        const uint row = tile_row(item, block_row), column = (item % ITEMS_ACROSS * VECTORS + vector) * LANES;
        Float values = block->sum[block_row][vector];
        if (COMPENSATED) values = isfinite(values) ? values + block->lost[block_row][vector] : values;
        global float* start = corner + (size_t)row * pitch + column;
        if (row < rows && column + LANES <= columns) {
            store_lanes(values, start);
        } else if (row < rows) {
            for (uint lane = 0; column + lane < columns; ++lane) start[lane] = LANE(float, values, lane);
        }
    }
}
