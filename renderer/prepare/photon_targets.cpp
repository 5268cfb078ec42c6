#include "prepare/photon_targets.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "scene/background.hpp"

namespace ibl {
namespace {

/// A shape that is this many times the view's size is aimed at only where it is near the view.
constexpr double large_in_views = 3;

float quantile(std::vector<float> values, double share) {
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// Around most of them: a floor that runs to the horizon must not count.
glm::vec4 sphere_around(std::span<const glm::vec3> points, float least_radius) {
    std::vector<float> values(points.size());
    glm::vec3 center;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::transform(points, values.begin(), [&](const glm::vec3& point) { return point[axis]; });
        center[axis] = quantile(values, 0.5);
    }
    std::ranges::transform(points, values.begin(),
                           [&](const glm::vec3& point) { return glm::distance(point, center); });
    return {center, std::max(quantile(values, 0.6), least_radius)};
}

/// From a sphere's centre to the way from a point to the source.
float distance_from_beam(const glm::vec3& center, const glm::vec3& point, const glm::vec4& source) {
    const glm::vec3 way = glm::vec3(source) - point * source.w;
    const float along = std::max(glm::dot(center - point, way) / std::max(glm::dot(way, way), 1e-30F), 0.0F);
    return glm::distance(center, point + way * (source.w > 0 ? std::min(along, 1.0F) : along));
}

/// How much the camera sees of the surroundings of a sphere: 1 if all that it sees is right there. Glass also lights
/// what is in its shadow from a `source`, however far away.
double nearness(const glm::vec4& sphere, const std::optional<glm::vec4>& source, std::span<const glm::vec3> receivers,
                std::size_t step, double view_radius) {
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < receivers.size(); i += step, ++count) {
        const float distance =
            source ? distance_from_beam(sphere, receivers[i], *source) : glm::distance(receivers[i], glm::vec3(sphere));
        const double gap = std::max(distance - sphere.w, 0.0F) / (view_radius / 2);
        sum += 1 / (1 + gap * gap);
    }
    return sum / count;
}

/// With the area that it shows to a light, on average.
std::pair<kernel::PhotonTarget, double> target_of(const Caster& caster) {
    const glm::dvec3 reach = (glm::dvec3(caster.box->high) - glm::dvec3(caster.box->low)) / 2.0;
    const double radius = caster.is_sphere ? reach.x : glm::length(reach);
    const double area =
        caster.is_sphere ? std::numbers::pi * radius * radius : 2 * glm::dot(reach, {reach.y, reach.z, reach.x});
    return {
        {.sphere = {caster.box->center(), radius}, .reach = {reach, caster.is_sphere ? 0 : 1}, .shape = caster.shape},
        area};
}

/// From a point to the nearest of a large shape, taken for flat.
glm::vec3 way_to(const Caster& caster, const glm::vec3& point) {
    if (caster.box) return glm::clamp(point, glm::vec3(caster.box->low), glm::vec3(caster.box->high)) - point;
    const glm::vec3 normal(caster.plane.normal);
    return normal * glm::dot(glm::vec3(caster.plane.anchor) - point, normal);
}

/// A catcher shows only the caustics of glass.
double strength_of_caustic(const Material& material, bool for_catcher) {
    const bool is_plastic = material.type() == MaterialType::pbr && material.number("metallic") == 0;
    // Shadow rays pass a clear wall, which leaves the photons its reflection alone.
    if (is_plastic && needs(material, Feature::CLEAR_WALLS) && material.texture("roughness") == nullptr &&
        material.number("glossiness") == 0)
        return std::max({0.3 * material.number("specular"), 0.3 * material.number("clearcoat"), 0.01});
    if (is_clear(material)) return 1;
    return for_catcher ? 0.05 : is_plastic ? 0.3 : 1;
}

}  // namespace

glm::vec4 typical_source(std::span<const glm::vec4> sources) {
    std::vector<glm::vec3> points(sources.begin(), sources.end());
    const glm::vec3 median(sphere_around(points, 0));
    return std::ranges::min(sources, {}, [&](const glm::vec4& one) { return glm::distance(glm::vec3(one), median); });
}

std::vector<Caster> find_casters(const Scene& scene, const Geometry& geometry, const MeshTrees& trees,
                                 std::span<const kernel::Plane> planes,
                                 std::span<const std::uint32_t> shape_materials) {
    const glm::dmat4 to_origin = glm::translate(glm::dmat4(1), -geometry.origin);
    const bool for_catcher = catches_glass(scene);
    std::vector<Caster> casters;
    for (int shape = 0; shape < std::ssize(shape_materials); ++shape) {
        const Material& material = scene.materials[shape_materials[shape]];
        if (!casts_caustics(material)) continue;
        Caster& caster = casters.emplace_back(Caster{.shape = shape,
                                                     .is_sphere = shape < geometry.index.spheres,
                                                     .is_clear = is_clear(material),
                                                     .strength = strength_of_caustic(material, for_catcher)});
        if (caster.is_sphere) {
            caster.box = box_around(glm::vec3(geometry.spheres[shape]), glm::dvec3(geometry.spheres[shape].w));
        } else if (shape < geometry.first_plane()) {
            caster.box = box_around_ellipsoid(geometry.ellipsoids[shape - geometry.index.spheres]);
        } else if (shape < geometry.first_instance()) {
            caster.plane = planes[shape - geometry.first_plane()];
        } else {
            const MeshInstance& use = scene.instances[shape - geometry.first_instance()];
            caster.box =
                moved_box(to_origin * scene.posed(scene.transforms[use.transform]), trees.of_mesh[use.mesh].box);
        }
    }
    return casters;
}

PhotonTargets aim_photons(std::span<const Caster> casters, std::size_t shapes, std::span<const glm::vec3> receivers,
                          const glm::vec4& source, float least_radius) {
    PhotonTargets targets{.densities = BulkVector<float>(shapes, 0)};
    if (receivers.empty()) return targets;
    targets.image = targets.view = sphere_around(receivers, least_radius);
    float nearest_mirror = std::numeric_limits<float>::infinity();
    const std::size_t step = 1 + std::min(receivers.size() / 8, casters.size() * receivers.size() >> 22);
    std::vector<double> areas;
    std::vector<double> weights;
    const auto add = [&](const kernel::PhotonTarget& target, double area, const Caster& caster) {
        targets.list.push_back(target);
        areas.push_back(area);
        const auto through = caster.is_clear ? std::optional(source) : std::nullopt;
        weights.push_back(caster.strength * area * nearness(target.sphere, through, receivers, step, targets.view.w));
    };
    for (const Caster& caster : casters) {
        const auto [target, area] = caster.box ? target_of(caster) : std::pair<kernel::PhotonTarget, double>();
        if (caster.box && target.sphere.w <= large_in_views * targets.view.w) {
            add(target, area, caster);
        } else {
            targets.densities[caster.shape] = -1;
            const glm::vec3 way = way_to(caster, targets.view);
            if (const float gap = glm::length(way); gap > targets.view.w / 2 && gap < nearest_mirror) {
                nearest_mirror = gap;
                targets.image = targets.view + glm::vec4(2.0F * way, 0);
            }
        }
    }
    const bool has_large = targets.list.size() < casters.size();
    if (has_large) {
        // Large shapes take at most half of the photons, or they would starve the small ones before them.
        const double of_small = std::accumulate(weights.begin(), weights.end(), 0.0);
        add({.sphere = targets.view, .shape = kernel::LARGE_SHAPES}, std::numbers::pi * targets.view.w * targets.view.w,
            {});
        if (of_small > 0) weights.back() = std::min(weights.back(), of_small);
    }

    // None is left with no chance at all.
    const double per_weight =
        (0x1p32 - static_cast<double>(weights.size())) / std::accumulate(weights.begin(), weights.end(), 0.0);
    std::uint64_t first = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const std::uint64_t count = i + 1 < weights.size()
                                        ? 1 + static_cast<std::uint64_t>(weights[i] * per_weight * (1 - 1e-9))
                                        : (1ULL << 32) - first;
        kernel::PhotonTarget& target = targets.list[i];
        target.cdf = static_cast<unsigned>(first);
        target.cdf_step = static_cast<unsigned>(count - 1);
        first += count;
        const double probability = static_cast<double>(count) * 0x1p-32;
        if (target.shape == kernel::LARGE_SHAPES) {
            targets.large_probability = static_cast<float>(probability);
        } else {
            targets.densities[target.shape] = static_cast<float>(probability / areas[i]);
        }
    }
    return targets;
}

}  // namespace ibl
