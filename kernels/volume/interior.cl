// What a body is like inside, and how far a ray gets in it.
#pragma once
#include "integrator/dimensions.cl"
#include "material/lobes/phase.cl"

/// For one path. Beyond them a body is clear, so that a walk ends without losing its light.
#define MOST_STEPS 65536

typedef struct {
    Vec3 extinction;
    Vec3 albedo;  ///< of one scattering
    Phase phase;
    Float size;  ///< no way through it is longer, so a path that gets further has left by a hole
} Interior;

INLINE Mask is_under_surface(const Scene* scene, const Path* path) {
    return USES(scene, SUBSURFACE) ? path->body_depth != 0 : NO_LANES;
}

INLINE Mask is_in_volume_with(const Scene* scene, const Path* path, int rank_bit) {
    return USES(scene, SCATTERING) ? ((path->medium.stack.ranks[0] & rank_bit) != 0) & !is_under_surface(scene, path)
                                   : NO_LANES;
}

INLINE Mask is_in_body(const Scene* scene, const Path* path) {
    return is_under_surface(scene, path) | is_in_volume_with(scene, path, RANK_SCATTERS);
}

/// The albedo with which a thick body returns `whole` in all (Kulla and Conty's fit to van de Hulst, 2017).
INLINE Float single_scattering_albedo(Float whole, Float anisotropy) {
    whole = lesser(whole, 1.0f);
    const Float s = 4.09712f + 4.20863f * whole - sqrt(9.59217f + whole * (41.6808f + whole * 17.7126f));
    return greater(1.0f - s * s, 0.0f) / (1.0f - anisotropy * s * s);
}

INLINE Float natural_log(Float x) { return 0.69314718f * log2(x); }
INLINE Float decay(Float depth) { return exp2(-1.44269504f * lesser(depth, 80.0f)); }

INLINE Vec3 extinction_of_volume(const Material* material) {
    const Vec3 left = material_color(material, PARAMETER_ATTENUATION_COLOR);
    return scale(vec3(natural_log(greater(left.x, 1e-30f)), natural_log(greater(left.y, 1e-30f)),
                      natural_log(greater(left.z, 1e-30f))),
                 -1.0f / material_constant(material, PARAMETER_ATTENUATION_DISTANCE));
}

/// For the `lanes` that are in a body.
REUSED Interior interior_of(const Scene* scene, const Path* path, Mask lanes) {
    const Mask is_under = is_under_surface(scene, path);
    Interior interior = {grey(0.0f)};
    Vec3 color = path->body_tint;
    if (USES(scene, SCATTERING)) {
        const Material material = material_of_volume(scene, lanes ? path->medium.stack.ranks[0] : 0);
        interior = (Interior){extinction_of_volume(&material), .phase = phase_begin(&material, 0),
                              .size = material_constant(&material, PARAMETER_BODY_SIZE)};
        color = choose(is_under, color, multiply(color, material_color(&material, PARAMETER_SCATTER_COLOR)));
    }
    if (USES(scene, SUBSURFACE)) {
        const Material material =
            plain_material(scene->materials, lanes & is_under ? path->body_row : 0, scene->features);
        const Vec3 of_radius =
            divided_or(grey(1.0f), material_color(&material, PARAMETER_SUBSURFACE_RADIUS), grey(0.0f));
        interior.extinction = choose(is_under, of_radius, interior.extinction);
        interior.phase.anisotropy = is_under ? 0.0f : interior.phase.anisotropy;
        interior.size = is_under ? material_constant(&material, PARAMETER_BODY_SIZE) : interior.size;
    }
    const Float g = interior.phase.anisotropy;
    interior.albedo = vec3(single_scattering_albedo(color.x, g), single_scattering_albedo(color.y, g),
                           single_scattering_albedo(color.z, g));
    return interior;
}

/// A free flight. Its length is drawn for one channel, the brighter the likelier, and weighed against all three. So
/// the channels together never grow brighter (Chiang et al., "Practical and Controllable Subsurface Scattering", 2016).
typedef struct {
    Vec3 extinction, odds;
    Float length;
} Flight;

INLINE Flight draw_flight(const Interior* interior, const Path* path, Vec2 u) {
    const Vec3 light =
        vec3(magnitude(path->throughput.x), magnitude(path->throughput.y), magnitude(path->throughput.z));
    const Vec3 odds = scale(light, 1.0f / greater(light.x + light.y + light.z, FLT_MIN));
    const Vec3 extinction = choose(path->steps < MOST_STEPS, interior->extinction, grey(0.0f));
    const Float own = u.x < odds.x                                 ? extinction.x
                      : (u.x < odds.x + odds.y) | (odds.z == 0.0f) ? extinction.y
                                                                   : extinction.z;
    return (Flight){extinction, odds, own > 0.0f ? lesser(-natural_log(1.0f - u.y) / own, FAR_AWAY) : FAR_AWAY};
}

/// What becomes of a flight that has come as far as `distance`, and there `collides` or is stopped by something else.
typedef struct {
    Vec3 light;
    Float density;  ///< with which that was drawn
} Outcome;

INLINE Outcome outcome_of(const Interior* interior, const Flight* flight, Float distance, Mask collides) {
    const Vec3 depth = scale(flight->extinction, distance), left = vec3(decay(depth.x), decay(depth.y), decay(depth.z));
    const Vec3 density = choose(collides, multiply(left, flight->extinction), left);
    return (Outcome){choose(collides, multiply(density, interior->albedo), density),
                     greater(dot3(flight->odds, density), FLT_MIN)};
}
