// From a hit to the surface there, and its material with all textures applied.
#pragma once
#include "geometry/queries.cl"
#include "material/bump.cl"
#include "material/textures.cl"

INLINE void scale_parameter(Material* material, int place, uint lane, float factor) {
#if LANES == 1 && !HAS_COMPACT_CODE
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
    global const Texture* normal_map = 0;
    global const Texture* texture = first_texture(scene, constants);
    for (; texture && !(texture->flags & TEXTURE_ON_DEMAND); texture = next_texture(texture)) {
        const float4 value = texture_at(scene, texture, patch->where);
        const int4 places = places_of(texture);
        if (places.x == PARAMETER_NORMAL) {
            normal_texel = value.xyz;
            normal_map = texture;
            continue;
        }
        scale_parameter(material, places.x, lane, value.x);
        scale_parameter(material, places.y, lane, value.y);
        scale_parameter(material, places.z, lane, value.z);
        scale_parameter(material, places.w, lane, value.w);
    }
    float3 normal = patch->normal;
    if (normal_map)
        normal = tilted(normal, tangents_of(scene, patch, normal_map), normal_texel, constants[PARAMETER_NORMAL]);
    return USES(scene, BUMP) ? bumped(scene, constants, patch, normal) : normal;
}

/// Completes one lane of an `analytic_surface`, but for its normal. Without charts, it must be on a mesh.
REUSED Patch set_surface(const Scene* scene, Ray ray, Hit hit, Surface* surface, uint lane) {
    const int shape = LANE(int, hit.shape, lane);
    if (!USES(scene, CHARTS) || (USES(scene, MESHES) && shape >= first_instance(scene)))
        return set_mesh_surface(scene, point_of_lane(scene, hit, lane), -lane_of(ray.direction, lane), surface, lane);
    const float side = LANE(int, surface->from_outside, lane) ? 1.0f : -1.0f;
    const float3 position = lane_of(surface->position, lane);
    LANE(float, surface->margin, lane) = chart_margin(scene, shape, position);
    return patch_on_chart(scene, shape, position, lane_of(surface->face_normal, lane) * side, side);
}

REUSED Surface shading_point(const Scene* scene, Ray ray, Hit hit, Mask lanes, Material* material) {
    Surface surface = analytic_surface(scene, ray, hit);
    *material = material_of(scene, hit.shape);
#if HAS_MESHES || HAS_CHARTS
    const Mask on_patch = lanes & (hit.shape >= (USES(scene, CHARTS) ? 0 : first_instance(scene)));
    Mask may_lean = on_patch & (hit.shape >= first_instance(scene));
    FOR_EACH_LANE(lane, on_patch) {
        const Patch patch = set_surface(scene, ray, hit, &surface, lane);
        global const float* constants = constants_of(scene, patch.where.shape);
        if (has_attribute(patch.where.on_mesh, VERTEX_COLOR) && constants[PARAMETER_VERTEX_COLORS] > 0.0f) {
            const float4 color = interpolated(scene, patch.where.on_mesh, VERTEX_COLOR);
            LANE(float, material->factors[PARAMETER_COLOR], lane) = color.x;
            LANE(float, material->factors[PARAMETER_COLOR + 1], lane) = color.y;
            LANE(float, material->factors[PARAMETER_COLOR + 2], lane) = color.z;
        }
        set_lane(&surface.normal, lane, apply_textures(scene, constants, &patch, material, lane) * patch.side);
    }
    if (USES(scene, CHARTS)) {
        // Where no texture tilts its normal, a ray leaves a sphere or a plane exactly.
        may_lean |= on_patch & (dot3(surface.normal, surface.face_normal) < 1.0f - 1e-6f);
        surface.margin = may_lean ? surface.margin : 0.0f;
    }
    surface.normal = reflecting_outwards(surface.normal, surface.face_normal, negate(ray.direction), may_lean);
#endif
    return surface;
}
