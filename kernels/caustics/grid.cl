// Photons are as large as a pixel, so they are sorted by where the camera sees them: into a grid of linked lists, which
// wraps round. Threads link them in any order, so whoever reads a list must not depend on that.
#pragma once
#include "caustics/weights.cl"

INLINE Float photon_radius_at(const Scene* scene, uint set, Vec3 position) {
    return photon_radius(set) * pixel_size_at(scene, position);
}

/// In cells, each at least as wide as a photon.
INLINE Vec2 place_in_grid(const Scene* scene, uint set, Vec3 position) {
    constant Camera* camera = &scene->settings->camera;
    Vec3 offset = subtract(position, broadcast(camera->position));
    // Neither step makes neighbours any less near.
    if (camera->projection != PROJECTION_ORTHOGRAPHIC) offset = normalized(offset);
    const float per_cell = 1.0f / (max(2.2f * photon_radius(set), 1.5f) * scene->settings->caustics.pixel_size);
    const float middle = 0x1p15f;  // beyond, all lies in the cells at the edge
    return vec2(clamped(dot3(offset, broadcast(camera->right)) * per_cell + middle, 1.0f, 2.0f * middle),
                clamped(middle - dot3(offset, broadcast(camera->up)) * per_cell, 1.0f, 2.0f * middle));
}

/// `set` is counted from the launch's first.
INLINE Int cell_at(PhotonSets sets, uint set, Int column, Int row) {
    const int columns = 1 << sets.column_bits, rows = 1 << sets.row_bits;
    return ((int)set * rows + (row & (rows - 1))) * columns + (column & (columns - 1));
}

INLINE Float packed_facts(const Surface* surface, Int bounces) {
    const Vec3 normal = outward_normal(surface);
    const Int x = to_int(normal.x * 63.0f + 64.5f), y = to_int(normal.y * 63.0f + 64.5f),
              z = to_int(normal.z * 63.0f + 64.5f);
    return bits_as_float((surface->in_cutaway ? (Int)INT_MIN : 0) | bounces << 21 | z << 14 | y << 7 | x);
}

/// Not of unit length.
INLINE Vec3 unpacked_normal(Float facts) {
    const Int bits = bits_as_int(facts);
    return vec3(to_float((bits & 127) - 64), to_float((bits >> 7 & 127) - 64), to_float((bits >> 14 & 127) - 64));
}

INLINE Int unpacked_bounces(Float facts) { return bits_as_int(facts) >> 21 & 1023; }

INLINE Mask is_of_cutaway(Float facts) { return bits_as_int(facts) < 0; }
