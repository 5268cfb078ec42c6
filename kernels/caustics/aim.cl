// Only shapes that can cast a caustic are worth a photon. Each photon is aimed at one, and counts only if that is what
// scatters it first, so targets may overlap.
#pragma once
#include "caustics/weights.cl"
#include "light/light.cl"
#include "math/frame.cl"
#include "sampling/warp.cl"

/// Photons for large shapes start at least this many of the view's radii away from it.
#define LARGE_SHAPES_REACH 256.0f

typedef struct {
    Int shape;
    Vec4 sphere, reach;
    Float probability;
    Vec2 point;     ///< random, and still stratified
    Mask at_image;  ///< of the view, and not at the view
} Aim;

INLINE Aim pick_target(const Scene* scene, Vec2 u, UInt bits) {
    UInt choice = bits_as_uint(to_int(u.x * 0x1p24f)) << 8 | bits >> 24;
    Int index = 0;
    global const int* cdf = (global const int*)&scene->photon_targets->cdf;
    enum { WORDS = sizeof(PhotonTarget) / sizeof(int), ROWS = WORDS / 4 };
    for (int count = scene->settings->caustics.targets; count > 1; count -= count / 2) {
        const Int middle = index + count / 2;
        index = bits_as_uint(gather_int(cdf, middle * WORDS)) <= choice ? middle : index;
    }
    global const float4* rows = &scene->photon_targets->sphere;
    const Vec4 words = gather_row(rows + 2, index * ROWS);
    const Float cdf_step = to_float(bits_as_uint(words.y)) + 1.0f;
    const Float within = lesser((to_float(choice - bits_as_uint(words.x)) + 0.5f) / cdf_step, 1.0f - 0x1p-24f);
    const Mask is_large = bits_as_int(words.z) == LARGE_SHAPES, at_image = is_large & (within >= 0.5f);
    const Float across = is_large ? 2.0f * within - (at_image ? (Float)1.0f : 0.0f) : within;
    return (Aim){bits_as_int(words.z),
                 gather_row(rows, index * ROWS),
                 gather_row(rows + 1, index * ROWS),
                 cdf_step * 0x1p-32f,
                 vec2(across, u.y),
                 at_image};
}

/// A point on the three faces of a box that a direction sees, from its centre. `area` receives theirs, as it sees them.
INLINE Vec3 point_on_lit_faces(Vec3 reach, Vec3 to_light, Vec2 u, Float* area) {
    const Vec3 faces = vec3(magnitude(to_light.x) * reach.y * reach.z, magnitude(to_light.y) * reach.z * reach.x,
                            magnitude(to_light.z) * reach.x * reach.y);
    const Float total = faces.x + faces.y + faces.z, place = u.x * total;
    const Mask on_x = place < faces.x, on_z = place >= faces.x + faces.y;
    const Float s = 2.0f * (on_x   ? place / faces.x
                            : on_z ? (total - place) / faces.z
                                   : (place - faces.x) / faces.y) -
                    1.0f;
    const Float t = 2.0f * u.y - 1.0f;
    const Vec3 side = vec3(times_sign(1.0f, to_light.x), times_sign(1.0f, to_light.y), times_sign(1.0f, to_light.z));
    *area = 4.0f * total;
    return multiply(reach, choose(on_x, vec3(side.x, s, t), choose(on_z, vec3(s, t, side.z), vec3(s, side.y, t))));
}

/// Where light from far away starts. `area` receives one over the density of that, across the light.
INLINE Vec3 start_from_afar(const Scene* scene, Aim aim, Vec3 to_light, Float* area) {
    constant Caustics* caustics = &scene->settings->caustics;
    const Mask is_large = aim.shape == LARGE_SHAPES, is_box = aim.reach.w > 0.0f;
    const Vec2 circle = unit_circle(aim.point.x);
    const Float spread = is_large ? aim.point.y / (1.0f - aim.point.y) : aim.point.y,
                radius = aim.sphere.w * sqrt(spread);
    const Vec3 shift =
        choose(aim.at_image, subtract(broadcast(caustics->image), xyz(aim.sphere)), vec3(0.0f, 0.0f, 0.0f));
    const Float back = aim.sphere.w * (is_large ? (Float)LARGE_SHAPES_REACH : 1.01f) - dot3(shift, to_light);
    const Vec3 on_disc =
        add(shift, from_frame(frame_around(to_light), vec3(circle.x * radius, circle.y * radius, back)));
    Float box_area;
    const Vec3 on_box =
        add_scaled(point_on_lit_faces(xyz(aim.reach), to_light, aim.point, &box_area), to_light, 0.01f * aim.sphere.w);
    const Vec3 start = add(xyz(aim.sphere), choose(is_box, on_box, on_disc));
    const Float disc_area = is_large ? 1.0f / density_for_large(caustics, start, to_light) : PI * square(aim.sphere.w);
    *area = is_box ? box_area : disc_area;
    return start;
}

/// 2 pi times the pdf of a direction towards large shapes. In 1 - cos from a sphere's centre, it falls as
/// `density_for_large` does in the squared distance.
INLINE Float pdf_around_cone(float4 sphere, Vec3 origin, Vec3 direction) {
    const Vec3 to_center = scale(subtract(broadcast(sphere), origin), 1.0f / sphere.w);
    const Vec3 off_axis = subtract(direction, cone_axis(to_center));
    const Float depth = cone_depth(to_center);
    return 0.5f * depth * (depth + 2.0f) / square(depth + 0.5f * dot3(off_axis, off_axis));
}

/// Where light from a point goes. `solid_angle` receives one over the pdf of that. A target that is all round the
/// light, such as its bulb, says nothing of the way. So a third of its photons go anywhere, a third head for the view,
/// and a third go the other way, from where a bulb reflects them to the view.
INLINE Vec3 direction_from(const Scene* scene, Aim aim, Vec3 origin, Float* solid_angle) {
    constant Caustics* caustics = &scene->settings->caustics;
    const Vec3 to_target = subtract(xyz(aim.sphere), origin);
    const Mask is_large = aim.shape == LARGE_SHAPES;
    const Mask is_around = !is_large & (cone_depth(scale(to_target, 1.0f / aim.sphere.w)) == 2.0f);
    const Int third = is_around ? to_int(3.0f * aim.point.x) : 0;
    const Mask by_view = third > 0;
    aim.point.x = is_around ? 3.0f * aim.point.x - to_float(third) : aim.point.x;

    const Vec3 center =
        choose(aim.at_image, broadcast(caustics->image), choose(by_view, broadcast(caustics->view), xyz(aim.sphere)));
    const Vec3 to_center = scale(subtract(center, origin), 1.0f / (by_view ? caustics->view.w : aim.sphere.w));
    const Float depth = cone_depth(to_center);
    const Float widening = is_large | by_view ? 2.0f / (depth + 2.0f * (1.0f - aim.point.y)) : 1.0f;
    const Vec3 drawn =
        from_frame(frame_around(cone_axis(to_center)), spherical_cap(polar_from_square(aim.point), depth * widening));
    const Vec3 direction = choose(third == 2, negate(drawn), drawn);
    const Float of_view = pdf_around_cone(caustics->view, origin, direction);
    const Float of_large = (of_view + pdf_around_cone(caustics->image, origin, direction)) / 2.0f;
    const Float of_around = (0.5f + of_view + pdf_around_cone(caustics->view, origin, negate(direction))) / 3.0f;
    *solid_angle = 2.0f * PI * (is_large ? 1.0f / of_large : is_around ? 1.0f / of_around : depth);
    return direction;
}

/// Whether the first thing that scatters a photon is what it was aimed at.
INLINE Mask is_on_target(const Scene* scene, Aim aim, Int shape) {
    const Mask is_large =
        bits_as_float(gather_int((global const int*)scene->photon_densities, max(shape, (Int)0))) < 0.0f;
    return (shape != NO_SHAPE) & (aim.shape == (is_large ? (Int)LARGE_SHAPES : shape));
}
