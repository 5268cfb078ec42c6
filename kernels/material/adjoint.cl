// Scattering for a path that comes from a light. Our materials are not reciprocal: their layers share the light out by
// the view alone, and glass leaves radiance as it is. So a direction is drawn as if the light were the view, and then
// weighed by the material as the camera would see it from there (Veach's thesis, chapter 5). That serves every lobe.
#pragma once
#include "material/bsdf.cl"

typedef struct {
    BsdfSample onwards;
    Float camera_pdf;  ///< with which a path from the camera would go the other way
} Adjoint;

/// `facing_light` is `material` with the way to the light for its view.
INLINE Adjoint sample_from_light(const Material* material, EnergyTables tables, const Bsdf* facing_light,
                                 Mask from_outside, Vec2 square, Float choice) {
    Adjoint result = {bsdf_sample(facing_light, square, choice), (Float)INFINITY};
    BsdfSample* onwards = &result.onwards;
    const Mask rough = bsdf_is_rough(facing_light) & ((onwards->flags & SCATTER_SMOOTH) == 0);
    onwards->weight = scale(onwards->weight, 1.0f / (onwards->eta * onwards->eta));
    if (!any_lane(rough)) return result;

    // The view is always above the surface, so a crossing turns it over.
    const Vec3 out = onwards->light, in = facing_light->view;
    const Vec3 view = vec3(out.x, out.y, greater(magnitude(out.z), 1e-7f));
    Bsdf facing_camera;
    find_bsdf(material, tables, view, from_outside != (out.z < 0.0f), rough, &facing_camera);
    const BsdfEval eval = bsdf_evaluate(&facing_camera, vec3(in.x, in.y, times_sign(in.z, out.z)));
    const Vec3 weight = scale(eval.value, view.z / (in.z * onwards->pdf));
    onwards->weight = choose(rough, choose(onwards->pdf > 0.0f, weight, grey(0.0f)), onwards->weight);
    result.camera_pdf = rough ? eval.pdf : result.camera_pdf;
    return result;
}
