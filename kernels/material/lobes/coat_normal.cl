// A coat does not follow the base's normal map, and may have one of its own. So it works in axes of its own.
#pragma once
#include "material/lobe.cl"

typedef struct {
    int may_lean;
    Vec3 normal;  ///< in the base's frame, on the side of the view
} CoatAxes;

INLINE CoatAxes coat_axes_of(const Material* material, Mask from_outside) {
    const Vec2 lean = material->coat_lean;
    const Float side = from_outside ? (Float)1.0f : -1.0f;
    return (CoatAxes){USES(material, COAT_NORMAL),
                      vec3(lean.x * side, lean.y * side, safe_sqrt(1.0f - square(lean.x) - square(lean.y)))};
}

INLINE bool coat_may_lean(CoatAxes axes) { return HAS_COAT_NORMAL && axes.may_lean; }

/// To the coat's axes, and back again: half a turn about the direction between the two normals.
INLINE Vec3 swap_normals(CoatAxes axes, Vec3 w) {
    if (!coat_may_lean(axes)) return w;
    const Vec3 between = vec3(axes.normal.x, axes.normal.y, axes.normal.z + 1.0f);
    return add_scaled(negate(w), between, dot3(w, between) / between.z);
}

/// The lobes need a view above their horizon.
INLINE Vec3 view_of_coat(CoatAxes axes, Vec3 view) {
    view = swap_normals(axes, view);
    return coat_may_lean(axes) ? vec3(view.x, view.y, greater(view.z, 1e-7f)) : view;
}
