#pragma once
#include "math/gather.cl"

/// A place along one axis of a table.
typedef struct {
    Int node;
    Float fraction;
} Between;

INLINE Between between_nodes(Float coordinate, int nodes) {
    const Float position = clamped(coordinate, 0.0f, 1.0f) * (float)(nodes - 1);
    const Int node = min(to_int(position), (Int)(nodes - 2));
    return (Between){node, position - to_float(node)};
}

/// In a table of floats whose rows are `columns` long, from `start` on.
INLINE Float table_bilinear(global const float* table, Int start, int columns, Between x, Between y) {
    const Int index = start + y.node * columns + x.node;
    const Vec4 low = gather_four(table, index), high = gather_four(table + columns, index);
    return lerp(lerp(low.x, low.y, x.fraction), lerp(high.x, high.y, x.fraction), y.fraction);
}
