// A glTF face that is not double-sided. The camera sees through its back; other rays do not, so no light leaks.
//
// What the camera sees that way is lit as a cutaway: for the rest of such a path, the faces that turn their back on the
// camera are not there.
#pragma once
#include "geometry/mesh_surface.cl"
#include "material/textures.cl"

/// Whether its object is not `visible`. Only rays from the camera pass it.
INLINE bool is_hidden(const Scene* scene, int shape) {
    return USES(scene, HIDDEN_OBJECTS) && constants_of(scene, shape)[PARAMETER_HIDDEN] > 0.0f;
}

/// `along_winding`: the ray runs along the normal of the corners' order, in the axes in which they are stored.
INLINE bool is_hidden_back(const Scene* scene, int shape, bool along_winding) {
    global const Instance* instance = scene->instances + shape - first_instance(scene);
    const float frame = instance->stored_in >= 0 ? handedness(scene->instances + instance->stored_in) : 1.0f;
    if (along_winding != (frame * handedness(instance) > 0.0f)) return false;
    return constants_of(scene, shape)[PARAMETER_SINGLE_SIDED] > 0.0f;
}

/// Those of a closed piece that faces outwards, such as furniture, stay.
INLINE bool is_cut_away(const Scene* scene, int shape, int triangle) {
    if (constants_of(scene, shape)[PARAMETER_SINGLE_SIDED] == 0.0f) return false;
    if (scene->solid_faces[triangle / 32] >> triangle % 32 & 1) return false;
    constant Camera* camera = &scene->settings->camera;
    const PlacedTriangle face = place_triangle(scene, scene->instances + shape - first_instance(scene), triangle);
    const bool is_flat = camera->projection == PROJECTION_ORTHOGRAPHIC;
    return dot_single(face.normal, is_flat ? camera->forward.xyz : face.origin - camera->position.xyz) > 0.0f;
}

/// More than the rounding of a hit's distance. Added to that of a back, it lets a twin that faces the ray win.
INLINE float twin_margin(const Scene* scene, int triangle, float3 direction, float distance) {
    const float3 a = triangle_corner(scene->packets, triangle, 0);
    const float3 extent =
        fabs(triangle_corner(scene->packets, triangle, 1) - a) + fabs(triangle_corner(scene->packets, triangle, 2) - a);
    return 0x1p-18f * (distance + largest_single(extent) / largest_single(fabs(direction)));
}
