#pragma once
#include "light/light.cl"
#include "material/bsdf.cl"
#include "material/orientation.cl"
#include "math/frame.cl"

/// A hit, ready to be lit.
typedef struct {
    Surface surface;
    Frame frame;
    Bsdf bsdf;
} Vertex;

INLINE EnergyTables energy_tables(const Scene* scene) {
    return (EnergyTables){scene->energy, scene->settings->multiscatter != 0};
}

/// Only the `scattering` lanes get a BSDF. Returns the material that it is made of.
INLINE Material begin_vertex(const Scene* scene, Ray ray, Hit hit, Mask lanes, Mask scattering, Vertex* vertex) {
    Material material;
    vertex->surface = shading_point(scene, ray, hit, lanes, &material);
    vertex->frame = frame_around(vertex->surface.normal);
    orient_material(scene, ray, hit, &vertex->surface, vertex->frame, scattering, &material);
    if (HAS_GLOSSINESS) apply_glossiness(&material);
    Vec3 view = to_frame(vertex->frame, negate(ray.direction));
    view.z = greater(view.z, 1e-7f);  // a ray that only grazes the surface would divide by zero
    vertex->bsdf = bsdf_at(&material, energy_tables(scene), view, vertex->surface.from_outside, scattering);
    return material;
}

INLINE Receiver receiver_at(const Vertex* vertex) {
    return (Receiver){&vertex->surface, bsdf_transmits(&vertex->bsdf)};
}

INLINE Ray scattered_ray(const Vertex* vertex, Vec3 light) {
    return leave_surface(&vertex->surface, from_frame(vertex->frame, light), light.z < 0.0f, 0);
}
