// From a hit to the surface there, and its material with all textures applied.
#pragma once
#include "geometry/queries.cl"
#include "material/textures.cl"

INLINE void scale_parameter(Material* material, int place, uint lane, float factor) {
#if LANES == 1
    // An index that is only known as it runs would take all the factors out of a GPU's registers.
#pragma unroll
    for (int other = 0; other < MATERIAL_FLOATS; ++other)
        material->factors[other] = other == place ? material->factors[other] * factor : material->factors[other];
#else
    if (place >= 0) LANE(float, material->factors[place], lane) *= factor;
#endif
}

/// `texel` is a normal map's.
INLINE float3 tilted(float3 normal, Tangents axes, float3 texel, float strength) {
    const float3 tilt = texel * 2.0f - 1.0f;
    return unit_or((axes.rightwards * tilt.x + axes.upwards * tilt.y) * strength + normal * tilt.z, normal);
}

/// Reads all of one lane's textures but those that are read on demand. Returns the outward normal to shade with.
INLINE float3 apply_textures(const Scene* scene, global const float* constants, const Patch* patch, Material* material,
                             uint lane) {
    float3 normal_texel;
    int normal_set = -1;
    global const Texture* texture = first_texture(scene, constants);
    for (; texture && !(texture->flags & TEXTURE_ON_DEMAND); texture = next_texture(texture)) {
        const float4 value = texture_at(scene, texture, patch->spot);
        const int4 places = places_of(texture);
        if (places.x == PARAMETER_NORMAL) {
            normal_texel = value.xyz;
            normal_set = texture->uv_set;
            continue;
        }
        scale_parameter(material, places.x, lane, value.x);
        scale_parameter(material, places.y, lane, value.y);
        scale_parameter(material, places.z, lane, value.z);
        scale_parameter(material, places.w, lane, value.w);
    }
    if (normal_set < 0) return patch->normal;
    return tilted(patch->normal, tangents_at(scene, patch, normal_set), normal_texel, constants[PARAMETER_NORMAL]);
}

INLINE Surface shading_point(const Scene* scene, Ray ray, Hit hit, Mask lanes, Material* material) {
    Surface surface = analytic_surface(scene, ray, hit);
    *material = material_of(scene, hit.shape);
#if HAS_MESHES
    const Mask on_mesh = lanes & (hit.shape >= first_instance(scene));
    FOR_EACH_LANE(lane, on_mesh) {
        const float3 view = -lane_of(ray.direction, lane);
        const Patch patch = set_mesh_surface(scene, spot_of_lane(scene, hit, lane), view, &surface, lane);
        global const float* constants = constants_of(scene, patch.spot.shape);
        if (has_attribute(patch.spot.on_mesh, VERTEX_COLOR) && constants[PARAMETER_VERTEX_COLORS] > 0.0f) {
            const float4 color = interpolated(scene, patch.spot.on_mesh, VERTEX_COLOR);
            LANE(float, material->factors[PARAMETER_COLOR], lane) = color.x;
            LANE(float, material->factors[PARAMETER_COLOR + 1], lane) = color.y;
            LANE(float, material->factors[PARAMETER_COLOR + 2], lane) = color.z;
        }
        set_lane(&surface.normal, lane, apply_textures(scene, constants, &patch, material, lane) * patch.side);
    }
    surface.normal = reflecting_outwards(surface.normal, surface.face_normal, negate(ray.direction), on_mesh);
#endif
    return surface;
}
