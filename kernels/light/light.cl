// What every light is. The light `name` is listed in shared/lights.h, and is these functions, in a file of this folder:
//
//   LightSample    name_sample(scene, map, Receiver, LightRandom, lanes)   a ray towards it
//   Mask           name_is_seen(scene, LightSample*, lanes)                traces that ray, and completes the sample
//   Float          name_pdf(scene, map, Arrival)                           of sampling a ray that met it by chance
//   EmissionSample name_emit(scene, map, LightRandom, lanes)               where a path from it starts
//   Landing        name_land(scene, EmissionSample*, ray, distance)        how that looks from the path's first surface
//
// The map needs no `land`, since it is alike from everywhere.
#pragma once
#include "geometry/queries.cl"
#include "volume/stack.cl"

/// The point that wants light.
typedef struct {
    const Surface* surface;
    Mask all_ways;  ///< it takes light from behind too
} Receiver;

typedef struct {
    Float pick;       ///< stratified: which part of the light
    UInt bits;        ///< further digits of that
    Vec2 point;       ///< stratified: where on that part
    UInt alpha_seed;  ///< for the ray
} LightRandom;

typedef struct {
    Ray ray;
    Vec3 radiance;
    Float solid_angle;  ///< one over the true pdf
    Float pdf;          ///< for MIS: the same as `name_pdf` gives
    Float photon_pdf;   ///< for MIS against photons
    Float distance;     ///< of a local light
    Float in_medium;    ///< see light/punctual.cl
    Int most_walls;     ///< that its ray may pass, since each counts as a bounce

    // For an area light, the point that was picked; once the ray is traced, where it ended.
    Hit hit;
    Vec3 face_normal;
    Float density;  ///< see AreaLight

    Int index;          ///< of a punctual light
    VolumeStack stack;  ///< at its ray's origin, if any volume scatters
} LightSample;

typedef struct {
    Hit hit;               ///< the first that is no clear wall
    Vec3 passed;           ///< by those before it
    Float first_distance;  ///< of any surface
    Int walls;             ///< that it passed
} Sight;

/// A ray at its end.
typedef struct {
    Ray ray;
    Hit hit;
    Vec3 face_normal;
    Vec4 facing_weight;  ///< with which the map was sampled where the ray left
    TexelAddress texel;  ///< that it reads of the map
    Vec3 emission;
} Arrival;

/// A point of a light, or a direction from which light comes.
typedef struct {
    Mask distant;
    Vec3 place;     ///< the point, or the direction to the light
    Vec3 strength;  ///< the radiance over the pdf of that
    Float pdf;      ///< of a distant light: as LightSample's `photon_pdf`; of an area light: its luminance
    Int shape;      ///< NO_SHAPE if the light has no area
    Vec3 normal;
    Float margin;        ///< a bound on the point's rounding
    Int index;           ///< among the lights of its kind, or among the triangles
    TexelAddress texel;  ///< of the map

    // light/lights.cl fills these in.
    Int kind;
    Float probability;  ///< of that kind
} EmissionSample;

typedef struct {
    Float photon_pdf;  ///< as the LightSample from there would have it
    Float falloff;     ///< the share of the strength that arrives, beside the spreading of the photons
} Landing;

/// 1 - cos of half the angle that the unit sphere covers, without cancelling for a tiny one. From inside it is all
/// around.
INLINE Float cone_depth(Vec3 to_center) {
    const Float sine_squared = 1.0f / dot3(to_center, to_center);
    return sine_squared < 0.999f ? sine_squared / (1.0f + safe_sqrt(1.0f - sine_squared)) : 2.0f;
}

INLINE Vec3 cone_axis(Vec3 to_center) {
    return choose(dot3(to_center, to_center) > 1e-12f, normalized(to_center), vec3(0.0f, 0.0f, 1.0f));
}

INLINE Ray leave_towards(const Surface* surface, Vec3 direction, UInt alpha_seed) {
    return leave_surface(surface, direction, dot3(direction, surface->normal) < 0.0f, alpha_seed);
}
