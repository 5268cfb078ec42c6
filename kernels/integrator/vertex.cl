#pragma once
#include "light/light.cl"
#include "material/bsdf.cl"
#include "material/orientation.cl"
#include "math/frame.cl"
#include "volume/medium.cl"

/// A hit, ready to be lit.
typedef struct {
    Hit hit;
    Mask scatters;  ///< only these lanes have a BSDF
    Mask is_inner;  ///< a point in a medium, or the way out of a body. `material` says nothing of it
    Surface surface;
    Frame frame;
    const Material* material;
    Bsdf bsdf;
    Boundary boundary;
} Vertex;

INLINE EnergyTables energy_tables(const Scene* scene) {
    return (EnergyTables){scene->energy, scene->settings->multiscatter != 0};
}

/// `material` receives what the vertex is made of. It stands apart, since a CPU keeps its textures' values in memory.
REUSED void find_vertex(const Scene* scene, Ray ray, const Medium* medium, Hit hit, Mask lanes, Mask scatters,
                        Material* material, Vertex* vertex) {
    vertex->hit = hit;
    vertex->scatters = scatters;
    vertex->is_inner = NO_LANES;
    vertex->surface = shading_point(scene, ray, hit, lanes, material);
    vertex->frame = frame_around(vertex->surface.normal);
    vertex->material = material;
    orient_material(scene, ray, hit, &vertex->surface, vertex->frame, scatters, material);
    if (USES(scene, GLOSSINESS)) apply_glossiness(material);
    Vec3 view = to_frame(vertex->frame, negate(ray.direction));
    view.z = greater(view.z, 1e-7f);  // a ray that only grazes the surface would divide by zero
    if (uses_volumes(scene)) vertex->boundary = meet_boundary(scene, medium, &vertex->surface, lanes, material);
    find_bsdf(material, energy_tables(scene), view, vertex->surface.from_outside, scatters, &vertex->bsdf);
}

INLINE Receiver receiver_at(const Vertex* vertex) {
    return (Receiver){&vertex->surface, bsdf_transmits(&vertex->bsdf)};
}

/// Whether a path only passes a clear wall. It goes on as the ray that it was.
INLINE Mask passes_straight(const BsdfSample* sample) {
    return HAS_CLEAR_WALLS ? sample->lobe == LAYER_clear_wall : NO_LANES;
}

INLINE Ray scattered_ray(const Vertex* vertex, Vec3 light) {
    return leave_surface(&vertex->surface, from_frame(vertex->frame, light), light.z < 0.0f, 0);
}
