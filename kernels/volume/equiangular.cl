// Most of what a fog scatters of a point light, it scatters close to the light. So some flights are drawn by their
// angle as the light sees it (Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating
// Media", 2012).
#pragma once
#include "geometry/sphere.cl"
#include "light/punctual.cl"

typedef struct {
    Float probability;   ///< that a flight is drawn so
    Float nearest, gap;  ///< how far the ray goes until it is closest to the light, and how close that is
    Float whole_angle;   ///< in turns
} Passage;

/// Between a point of the ray and its far end.
INLINE Float angle_left(const Passage* passage, Float distance) {
    return atan2_turns(passage->gap, distance - passage->nearest);
}

/// Past one of the lights. One that lies many free paths off is not worth it.
INLINE Passage passage_of(const Scene* scene, Ray ray, Float extinction, UInt bits, Mask lanes) {
    const Vec4 place =
        gather_punctual(scene, bits_as_int(bits % (uint)scene->settings->light_counts[LIGHT_PUNCTUAL])).place;
    const Approach approach = closest_approach(ray, xyz(place), 0.0f);
    const Float gap_squared = dot3(approach.to_center, approach.to_center);
    Passage passage = {.nearest = approach.distance,
                       .gap = sqrt(greater(gap_squared, 1e-10f * square(approach.distance) + FLT_MIN))};
    passage.whole_angle = angle_left(&passage, 0.0f);
    const Float depth_squared = square(extinction) * (gap_squared + square(approach.distance));
    passage.probability =
        lanes & (place.w > 0.0f) & (approach.distance > 0.0f) ? 0.5f / (1.0f + 0.25f * depth_squared) : 0.0f;
    return passage;
}

INLINE Float passage_sample(const Passage* passage, Float u) {
    const Vec2 way = unit_circle((1.0f - u) * passage->whole_angle);
    return clamped(passage->nearest + passage->gap * way.x / greater(way.y, 1e-9f), 0.0f, FAR_AWAY);
}

/// The pdf of a flight that `collides` there, or else the probability that it gets further.
INLINE Float passage_density(const Passage* passage, Float distance, Mask collides) {
    const Float per_length = (0.5f / PI) * passage->gap / (square(passage->gap) + square(distance - passage->nearest));
    return (collides ? per_length : angle_left(passage, distance)) / passage->whole_angle;
}
