// Does each material pick directions as often as it says that it does?

#include <algorithm>
#include <numbers>

#include <doctest/doctest.h>

#include "kernel/chi_squared.hpp"
#include "render/energy_tables.hpp"
#include "shared/material.h"
#include "support/probe.hpp"

namespace ibl::test {
namespace {

using std::numbers::pi;

// Both probes turn random numbers (w >= 0) into a direction and its density, or a direction (w < 0) into its density.
constexpr const char* material_source = R"(
#include "material/bsdf.cl"
float4 probe(float4 in, Data data) {
    const float4 view = *(constant float4*)data.constants;
    const Bsdf bsdf = bsdf_at(data.first, (EnergyTables){data.second, true}, 0, no_tints(), broadcast(view), view.w > 0, 1);
    if (in.w < 0) return bsdf_evaluate(&bsdf, broadcast(in)).density;
    const Scattering sample = bsdf_sample(&bsdf, vec2(in.x, in.y), in.z);
    return (float4)(sample.light.x, sample.light.y, sample.light.z, sample.density);
})";

constexpr const char* facet_source = R"(
#include "material/ggx.cl"
float4 probe(float4 in, Data data) {
    const float4 view_and_alpha = *(constant float4*)data.constants;
    const Vec3 view = broadcast(view_and_alpha);
    const float alpha = view_and_alpha.w;
    const Vec3 facet = in.w < 0 ? broadcast(in) : ggx_sample_facet(alpha, view, polar_from_square(vec2(in.x, in.y)));
    const float density = ggx_visible_density(alpha, view, facet) * fmax(dot3(view, facet), 0.0f);
    return (float4)(facet.x, facet.y, facet.z, facet.z > 0 ? density : 0);
})";

Memory upload_view(float cosine, float fourth) {
    const float sine = std::sqrt(1 - cosine * cosine);
    return device().upload(std::vector{glm::vec4(0.6F * sine, 0.8F * sine, cosine, fourth)});
}

Probe material_probe(kernel::Material material, float cosine, bool from_outside = true) {
    material.red = material.green = material.blue = 0.5F;
    return {material_source,
            {{"HAS_PBR", 1}, {"HAS_TRANSMISSION", 1}, {"HAS_COAT", 1}, {"HAS_SMOOTH_GLASS", 0}, {"HAS_ROUGH_GLASS", 1}},
            upload_view(cosine, from_outside ? 1 : 0),
            device().upload(std::vector{material}),
            device().upload(embedded_energy_tables())};
}

constexpr int direction_bins_per_side = 24;
constexpr std::size_t direction_bins = std::size_t{direction_bins_per_side} * direction_bins_per_side;
constexpr std::size_t samples = 100'000;

std::size_t bin_of(const glm::dvec4& direction) {
    const auto step = [](double share) {
        return std::min(static_cast<int>(share * direction_bins_per_side), direction_bins_per_side - 1);
    };
    return step(std::acos(std::clamp(direction.z, -1.0, 1.0)) / pi) * direction_bins_per_side +
           step(std::atan2(direction.y, direction.x) / (2 * pi) + 0.5);
}

/// The density, integrated over each bin by the midpoint rule.
std::vector<double> expected_counts(const Probe& probe) {
    constexpr int nodes = 16 * direction_bins_per_side;
    std::vector<glm::vec4> directions;
    for (int row = 0; row < nodes; ++row) {
        for (int column = 0; column < nodes; ++column) {
            const double down = pi * (row + 0.5) / nodes;
            const double around = 2 * pi * (column + 0.5) / nodes;
            directions.emplace_back(std::sin(down) * std::cos(around), std::sin(down) * std::sin(around),
                                    std::cos(down), -1);
        }
    }
    const std::vector<glm::vec4> densities = probe(directions);
    std::vector<double> counts(direction_bins);
    for (std::size_t i = 0; i < directions.size(); ++i) {
        const double solid_angle = std::hypot(directions[i].x, directions[i].y) * 2 * pi * pi / (nodes * nodes);
        counts[bin_of(directions[i])] += samples * solid_angle * densities[i].w;
    }
    return counts;
}

double misfit_between(const Probe& sampler, const Probe& density) {
    std::vector<double> counts(direction_bins);
    for (const glm::vec4& sample : sampler(random_inputs(samples))) {
        if (sample.w > 0) ++counts[bin_of(sample)];
    }
    return misfit(counts, expected_counts(density));
}

void check_sampling(const kernel::Material& material, bool from_outside = true) {
    for (const float cosine : {1.0F, 0.7F, 0.2F}) {
        INFO("cosine ", cosine, ", roughness ", material.roughness, ", from outside ", from_outside);
        const Probe probe = material_probe(material, cosine, from_outside);
        CHECK(misfit_between(probe, probe) < largest_misfit);
    }
}

TEST_CASE("diffuse directions follow the cosine") { check_sampling({.kind = kernel::MATERIAL_DIFFUSE}); }

TEST_CASE("visible GGX normals follow their density") {
    for (const float alpha : {0.1F, 0.4F, 1.0F}) {
        for (const float cosine : {1.0F, 0.5F, 0.05F}) {
            INFO("alpha ", alpha, ", cosine ", cosine);
            const Probe probe{facet_source, {}, upload_view(cosine, alpha)};
            CHECK(misfit_between(probe, probe) < largest_misfit);
        }
    }
}

TEST_CASE("pbr directions follow their density, with and without a coat") {
    const int kind = kernel::MATERIAL_PBR;
    check_sampling({.kind = kind, .roughness = 0.4F, .ior = 1.5F});
    check_sampling({.kind = kind, .roughness = 0.6F, .ior = 1.5F, .metallic = 1});
    check_sampling(
        {.kind = kind, .roughness = 0.9F, .ior = 1.5F, .metallic = 0.5F, .clearcoat = 1, .clearcoat_roughness = 0.4F});
}

TEST_CASE("rough glass directions follow their density from both sides") {
    for (const float roughness : {0.5F, 0.9F}) {
        for (const bool from_outside : {true, false}) {
            check_sampling({.kind = kernel::MATERIAL_ROUGH_GLASS, .roughness = roughness, .ior = 1.5F}, from_outside);
        }
    }
}

TEST_CASE("the chi-squared test rejects a density that is slightly wrong") {
    const Probe sampler{facet_source, {}, upload_view(0.5F, 0.4F)};
    CHECK(misfit_between(sampler, {facet_source, {}, upload_view(0.5F, 0.43F)}) > largest_misfit);
    CHECK(misfit_between(sampler, {facet_source, {}, upload_view(0.6F, 0.4F)}) > largest_misfit);
}

TEST_CASE("the embedded energy tables are what the materials' functions give") {
    const std::vector<float> embedded = embedded_energy_tables();
    const std::vector<float> computed = compute_energy_tables(device(), 16384);
    REQUIRE(embedded.size() == computed.size());
    // Another device rounds differently, and so sends a few of a node's directions the other way.
    CHECK(std::ranges::equal(embedded, computed, [](float a, float b) { return std::abs(a - b) < 1e-3F; }));
}

}  // namespace
}  // namespace ibl::test
