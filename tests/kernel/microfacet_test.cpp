#include <algorithm>

#include <doctest/doctest.h>

#include "kernel/direction_bins.hpp"
#include "render/energy_tables.hpp"
#include "support/probe.hpp"

namespace ibl::test {
namespace {

// Turns random numbers (w >= 0) into a direction and its pdf, or a direction (w < 0) into its pdf.
constexpr const char* facet_source = R"(
#include "material/ggx.cl"
float4 probe(float4 in, Data data) {
    const float4 view_and_alpha = *(constant float4*)data.constants;
    const Vec3 view = broadcast(view_and_alpha);
    const float alpha = view_and_alpha.w;
    const Vec3 facet = in.w < 0 ? broadcast(in) : ggx_sample_facet(alpha, view, polar_from_square(vec2(in.x, in.y)));
    const float pdf = ggx_visible_pdf(alpha, view, facet) * fmax(dot3(view, facet), 0.0f);
    return (float4)(facet.x, facet.y, facet.z, facet.z > 0 ? pdf : 0);
})";

Memory upload_view(float cosine, float fourth) {
    const float sine = std::sqrt(1 - cosine * cosine);
    return device().upload(std::vector{glm::vec4(0.6F * sine, 0.8F * sine, cosine, fourth)});
}

double misfit_between(const Probe& sampler, const Probe& pdf) {
    std::vector<glm::vec4> directions = sphere_grid();
    for (glm::vec4& direction : directions) direction.w = -1;
    return direction_misfit(sampler(random_inputs(100'000)), pdf(directions));
}

TEST_CASE("visible GGX normals follow their pdf") {
    for (const float alpha : {0.1F, 0.4F, 1.0F}) {
        for (const float cosine : {1.0F, 0.5F, 0.05F}) {
            INFO("alpha ", alpha, ", cosine ", cosine);
            const Probe probe{facet_source, {}, upload_view(cosine, alpha)};
            CHECK(misfit_between(probe, probe) < largest_misfit);
        }
    }
}

TEST_CASE("the chi-squared test rejects a pdf that is slightly wrong") {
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
