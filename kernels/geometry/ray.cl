#pragma once
#include "math/vector.cl"

#define NO_SHAPE (-1)
#define FROM_CAMERA (-2)  ///< for a ray's `from_shape`
#define IN_MEDIUM (-3)    ///< for a hit's `shape`: the ray has scattered on its way

/// Beyond any scene, yet its square is a float.
#define FAR_AWAY 1e18f

/// A ray knows which shape it leaves, so that shape can discard the root at the ray's origin exactly. That needs no
/// epsilon, and holds at any scale.
typedef struct {
    Vec3 origin;
    Vec3 direction;  ///< of unit length
    Int from_shape;
    UInt
        alpha_seed;  ///< random bits that decide which half-transparent triangles stop it; 0 picks the likelier outcome
    Int holder;      ///< of a shadow ray: the rank of the volume that it is in. It passes the surfaces of lower ones.
    Mask in_cutaway;  ///< its path has looked through the back of a face (material/sides.cl)
} Ray;

typedef struct {
    Float distance;
    Int shape;
    Int triangle;
    Vec2 weights;  ///< of its second and third corner
    Mask in_cutaway;
    Float nearest_back;  ///< while a camera's ray is traced: the distance of the first back that it looked through
} Hit;

INLINE Hit no_hit(void) { return (Hit){(Float)FAR_AWAY, (Int)NO_SHAPE}; }

INLINE float2 weights_of_lane(Hit hit, uint lane) {
    return (float2)(LANE(float, hit.weights.x, lane), LANE(float, hit.weights.y, lane));
}

INLINE Hit choose_hit(Mask mask, Hit a, Hit b) {
    return (Hit){mask ? a.distance : b.distance, mask ? a.shape : b.shape, mask ? a.triangle : b.triangle,
                 vec2(mask ? a.weights.x : b.weights.x, mask ? a.weights.y : b.weights.y),
                 mask ? a.in_cutaway : b.in_cutaway};
}

/// Where a ray met a shape.
typedef struct {
    Vec3 position;
    Vec3 normal;  ///< outwards, whichever side was hit
} SurfacePoint;

/// Keeps `distance` if it is ahead and nearer than the hit so far. NaN is no hit.
INLINE void keep_nearer(Hit* hit, Float distance, int shape) {
    const Mask nearer = (distance > 0.0f) & (distance < hit->distance);
    hit->distance = nearer ? distance : hit->distance;
    hit->shape = nearer ? (Int)shape : hit->shape;
}

INLINE SurfacePoint choose_point(Mask mask, SurfacePoint a, SurfacePoint b) {
    return (SurfacePoint){choose(mask, a.position, b.position), choose(mask, a.normal, b.normal)};
}
