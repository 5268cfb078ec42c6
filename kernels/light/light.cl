// What every light is. The light `name` is three functions, in a file of this folder:
//
//   LightSample name_sample(scene, map, Receiver, LightDraw, lanes)   a ray towards it
//   Mask        name_is_seen(scene, LightSample*, lanes)              traces that ray, and completes the sample
//   Float       name_density(scene, map, Arrival)                     of sampling a ray that met it by chance
#pragma once
#include "geometry/queries.cl"

/// The point that wants light.
typedef struct {
    const Surface* surface;
    Mask all_ways;  ///< it takes light from behind too
} Receiver;

typedef struct {
    Float pick;  ///< stratified: which part of the light
    UInt bits;   ///< further digits of that
    Vec2 point;  ///< stratified: where on that part
    UInt dice;   ///< for the ray
} LightDraw;

typedef struct {
    Ray ray;
    Vec3 radiance;
    Float solid_angle;    ///< one over the true density
    Float density;        ///< for MIS: the same as `name_density` gives
    Int shape, triangle;  ///< of a lamp
    Vec3 face_normal;
} LightSample;

/// A ray at its end.
typedef struct {
    Ray ray;
    Hit hit;
    Vec3 face_normal;
    Vec4 facing_weight;  ///< with which the map was sampled where the ray left
    TexelAddress texel;  ///< that it reads of the map
} Arrival;

INLINE Ray leave_towards(const Surface* surface, Vec3 direction, UInt dice) {
    return leave_surface(surface, direction, dot3(direction, surface->normal) < 0.0f, dice);
}
