// Random numbers from hashes.
#pragma once
#include "math/lanes.cl"

/// Wellons' lowbias32.
INLINE UInt hash(UInt x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

/// More random bits from a hash, for a third of the work of another.
INLINE UInt derive_key(UInt key, uint odd_factor) {
    key *= odd_factor;
    return key ^ key >> 16;
}

/// From 0 to just below 1.
INLINE Float unit_float(UInt bits) { return to_float(bits_as_int(bits >> 8)) * 0x1p-24f; }
