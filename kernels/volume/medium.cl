// What volumes do to light: they bend it by the indices on both sides of a surface, and dim it on its way.
#pragma once
#include "geometry/surface.cl"
#include "material/lobes/rough_glass.cl"
#include "material/textures.cl"
#include "volume/spectrum.cl"
#include "volume/stack.cl"

/// One end of a ray.
typedef struct {
    Int rank;   ///< of the surface there
    Vec3 tint;  ///< its texture's factor on the attenuation colour
} RayEnd;

/// What a ray travels in.
typedef struct {
    VolumeStack stack;
    Float wavelength;  ///< 0 while it has them all
    RayEnd start;
} Medium;

/// A surface, as the volumes see it.
typedef struct {
    Sides sides;
    RayEnd end;
} Boundary;

INLINE Material material_of_volume(const Scene* scene, Int rank) {
    return numbered_material(scene, volume_member(&scene->volumes->material, rank));
}

INLINE Float index_of(const Material* material, Float wavelength) {
    const Float ior = material_constant(material, PARAMETER_IOR);
    return USES(material, DISPERSION) ? index_at(wavelength, ior, material_number(material, PARAMETER_DISPERSION))
                                      : ior;
}

/// Whether the indices at a surface of `rank` may depend on the wavelength.
INLINE Mask disperses(VolumeStack stack, Int rank) {
    Int all = rank;
    FOR_EACH_LEVEL(level) all |= has_priority(rank) & has_priority(stack.ranks[level]) ? stack.ranks[level] : 0;
    return (all & RANK_DISPERSES) != 0;
}

INLINE Vec3 factors_at(const Material* material, int place) {
    return vec3(material->factors[place], material->factors[place + 1], material->factors[place + 2]);
}

/// Makes the material's `ior` the ratio of the indices inside and outside, so no lobe need know of volumes.
INLINE Boundary meet_boundary(const Scene* scene, const Medium* medium, const Surface* surface, Mask lanes,
                              Material* material) {
    const Int rank = lanes ? rank_of(scene, surface->shape) : 0;
    const Boundary boundary = {
        sides_of(scene, medium->stack, rank, surface->from_outside),
        {rank, USES(scene, ATTENUATION) && USES(scene, TEXTURES) ? factors_at(material, PARAMETER_ATTENUATION_COLOR)
                                                                 : grey(1.0f)}};
    if (!(USES(scene, NESTING) || USES(scene, DISPERSION)) || !any_lane(rank != 0)) return boundary;

    Float ratio = index_of(material, medium->wavelength);
    const Int outside = holder_of(choose_stack(surface->from_outside, boundary.sides.near, boundary.sides.far));
    const Mask nested = has_priority(rank) & (outside != 0);
    if (USES(scene, NESTING) && any_lane(nested)) {
        const Material around = material_of_volume(scene, outside);
        ratio = nested ? ratio / index_of(&around, medium->wavelength) : ratio;
    }
    if (USES(scene, ROUGH_GLASS))
        ratio = material_kind(material) == MATERIAL_ROUGH_GLASS ? apart_from_one(ratio) : ratio;
    const Float ior = material_constant(material, PARAMETER_IOR);
    material->factors[PARAMETER_IOR] = (rank != 0) & (ior > 0.0f) ? ratio / ior : 1.0f;
    return boundary;
}

/// On the side that a ray leaves to.
INLINE VolumeStack stack_beyond(const Boundary* boundary, Mask crosses) {
    return choose_stack(crosses, boundary->sides.far, boundary->sides.near);
}

INLINE Float raised(Float share, Float power) { return exp2(greater(log2(share), -1e30f) * power); }

/// Beer's law for a ray in the volume of `rank`. A texture counts at those of its ends that lie on that volume's own
/// surface, and alike at both, so that light and view agree.
REUSED Vec3 transmittance(const Scene* scene, Int rank, RayEnd start, RayEnd end, Float distance) {
    if (!any_lane(rank != 0)) return grey(1.0f);
    const Material material = material_of_volume(scene, rank);
    Vec3 color = material_color(&material, PARAMETER_ATTENUATION_COLOR);
    if (USES(scene, TEXTURES)) {
        const Vec3 first = choose(start.rank == rank, start.tint, choose(end.rank == rank, end.tint, grey(1.0f)));
        const Vec3 both = multiply(first, choose(end.rank == rank, end.tint, first));
        color = multiply(color, vec3(sqrt(both.x), sqrt(both.y), sqrt(both.z)));
        color = vec3(lesser(color.x, 1.0f), lesser(color.y, 1.0f), lesser(color.z, 1.0f));
    }
    const Float reference = material_constant(&material, PARAMETER_ATTENUATION_DISTANCE);
    const Float power = lesser(distance / reference, 1e30f);
    return choose((rank != 0) & (reference > 0.0f),
                  vec3(raised(color.x, power), raised(color.y, power), raised(color.z, power)), grey(1.0f));
}
