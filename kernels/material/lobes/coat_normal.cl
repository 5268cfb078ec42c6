// A coat does not follow the base's normal map, and may have one of its own. So it works in axes of its own.
#pragma once
#include "material/lobe.cl"

/// In the base's frame, on the side of the view.
INLINE Vec3 coat_normal_of(const Material* material, Mask from_outside) {
    const Vec2 lean = material->coat_lean;
    const Float side = from_outside ? (Float)1.0f : -1.0f;
    return vec3(lean.x * side, lean.y * side, safe_sqrt(1.0f - square(lean.x) - square(lean.y)));
}

/// To the coat's axes, and back again: half a turn about the direction between the two normals.
INLINE Vec3 swap_normals(Vec3 coat_normal, Vec3 w) {
    if (!HAS_COAT_NORMAL) return w;
    const Vec3 between = vec3(coat_normal.x, coat_normal.y, coat_normal.z + 1.0f);
    return add_scaled(negate(w), between, dot3(w, between) / between.z);
}

/// The lobes need a view above their horizon.
INLINE Vec3 view_of_coat(Vec3 coat_normal, Vec3 view) {
    view = swap_normals(coat_normal, view);
    return HAS_COAT_NORMAL ? vec3(view.x, view.y, greater(view.z, 1e-7f)) : view;
}
