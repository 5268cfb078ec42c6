#include "compute/tiles.cl"

/// A work-group makes one tile of C = A B from `part_depth` of the k terms. With several parts, `c` holds a matrix for
/// each, and `add_parts` follows.
kernel void multiply(global const float* a, global const float* b, global float* c, uint m, uint k, uint n,
                     uint part_depth) {
    local Tiles tiles __attribute__((aligned(64)));
    const uint tile_columns = TILE_VECTORS * LANES;
    const uint across = (n + tile_columns - 1) / tile_columns, down = (m + TILE_ROWS - 1) / TILE_ROWS;
    const uint item = get_local_id(0), group = get_group_id(0), part = group / across / down;
    const uint top = group / across % down * TILE_ROWS, left = group % across * tile_columns;
    const uint end = min(k, (part + 1) * part_depth);

    Block block;
    FOR_EACH_IN_BLOCK(row, vector) block.sum[row][vector] = block.lost[row][vector] = 0.0f;
    // At least one round, even of zeros: drivers handle a barrier best where no work-item can pass it by.
    uint depth = part * part_depth;
    do {
        copy_tiles(&tiles, (Window){a + (size_t)top * k + depth, k, m - top, end - depth},
                   (Window){b + (size_t)depth * n + left, n, end - depth, n - left}, item);
        barrier(CLK_LOCAL_MEM_FENCE);
        multiply_tiles(&block, &tiles, item);
        barrier(CLK_LOCAL_MEM_FENCE);
        depth += DEPTH;
    } while (depth < end);
    store_block(&block, c + ((size_t)part * m + top) * n + left, n, m - top, n - left, item);
}

/// Adds `count` matrices of `size` floats, in order.
kernel void add_parts(global const float* parts, uint count, uint size, global float* c) {
    const uint i = get_global_id(0);
    if (i >= size) return;
    float sum = 0.0f, lost = 0.0f;
#pragma unroll 8
    for (uint part = 0; part < count; ++part) ADD_COMPENSATED(float, sum, lost, parts[(size_t)part * size + i]);
    c[i] = isfinite(sum) ? sum + lost : sum;
}
