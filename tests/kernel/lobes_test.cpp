// Walks the lists of kernels/material/lobes.cl, and gives each lobe alone, and all of pbr's together, the same checks.

#include <algorithm>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "kernel/direction_bins.hpp"
#include "prepare/features.hpp"
#include "prepare/materials.hpp"
#include "render/energy_tables.hpp"
#include "shared/material.h"
#include "support/lists.hpp"
#include "support/probe.hpp"

namespace ibl::test {
namespace {

enum class Ask { sample, evaluate, weight, origin, from_camera, from_light };

// The last two estimate the same integral of f cos cos (test function of the view) (another of the light), over all
// pairs of directions. Where light crosses, the side of the view is the far one of the light.
constexpr const char* lobe_probe_source = R"(
#include "material/adjoint.cl"
#include "sampling/random.cl"
Float at_view(Vec3 w, Mask outside) { return (1.2f + w.x) * (outside ? 0.2f + w.z * w.z : 0.5f * w.z); }
Float at_light(Vec3 w, Mask outside) { return (1.2f + w.y - 0.2f * w.x) * (outside ? 1.3f - w.z : 0.3f); }
Vec3 upwards(Vec3 w) { return vec3(w.x, w.y, fabs(w.z)); }
Vec4 joined(Vec3 v, Float w) { return (Vec4){v.x, v.y, v.z, w}; }

Vec4 probe(Vec4 in, Data data) {
    constant float4* given = data.constants;
    const int ask = given[1].x;
    const bool is_integral = ask >= 4;
    const UInt bits = hash(bits_as_uint(in.w) ^ hash(bits_as_uint(in.x)));
    const Vec3 first = is_integral ? cosine_hemisphere(polar_from_square(vec2(in.w, unit_float(bits)))) : broadcast(given[0]);
    const Mask outside = is_integral ? (bits & 1) != 0 : (Float)given[0].w > 0.0f;
    Material material = plain_material(data.first, 0, feature_set(ULONG_MAX));
    material.grain = vec2(0.96f, 0.28f);
    material.coat_lean = vec2(0.15f, -0.05f);
    const EnergyTables tables = {data.second, true};
    Bsdf bsdf;
    find_bsdf(&material, tables, first, outside, ALL_LANES, &bsdf);
    if (ask == 1) {
        const BsdfEval eval = bsdf_evaluate(&bsdf, xyz(in));
        return joined(eval.value, eval.pdf);
    }
    const BsdfSample s = ask == 5 ? sample_from_light(&material, tables, &bsdf, outside, vec2(in.x, in.y), in.z).onwards
                                  : bsdf_sample(&bsdf, vec2(in.x, in.y), in.z);
    if (ask == 0) return joined(s.light, s.pdf);
    if (ask == 3) return (Vec4){to_float(s.lobe), to_float(s.flags), s.light.z, s.pdf};
    const Mask second_outside = outside != (s.light.z < 0.0f);
    const Float factor = ask == 2   ? (Float)1.0f
                         : ask == 4 ? at_view(first, outside) * at_light(upwards(s.light), second_outside)
                                    : at_light(first, outside) * at_view(upwards(s.light), second_outside);
    return joined(scale(s.weight, factor), 0.0f);
})";

/// Every number of the table is away from its default, so that a new lobe has something to show.
Material busy_material(float color) {
    Material material(MaterialType::pbr);
    for (const ParameterRow& row : parameter_table) {
        if (row.kind == ParameterKind::number && row.high == 1) material.set(row, 0.55F);
        if (row.kind == ParameterKind::color) material.set(row, color);
    }
    material.set("subsurface", 0);        // what enters a body is not the surface's to return
    return material.set("solid", 0.55F);  // so that both the thin wall and the solid have a share
}

/// Its thin wall is then a clear one.
Material polished(Material material) { return material.set("roughness", 0).set("emission", 0); }

/// Some lobes with a material.
class LobeUnderTest {
public:
    /// `entry` of a list, or nothing for pbr as it is.
    LobeUnderTest(const std::optional<ListEntry>& entry, const Material& material)
        : name(entry ? entry->text : "all of pbr") {
        const bool is_single = entry && entry->text.find("MATERIAL_") != std::string::npos;
        probe_.defines = Features::everything().macros();
        probe_.defines["HAS_EVERYTHING"] = probe_.defines["HAS_COMPACT_CODE"] = 0;  // so that features can be left out
        probe_.lanes = own_lanes();
        probe_.source = "#include \"material/lobes.cl\"\n";
        if (is_single) {
            // As one of pbr's kind, so that its own kind need not be known here.
            const std::string_view head = std::string_view(entry->text).substr(0, entry->text.rfind(','));
            probe_.source += fmt::format("#undef SINGLE_LOBES\n#define SINGLE_LOBES(LOBE) {}, MATERIAL_PBR)\n", head);
            probe_.defines["HAS_PBR"] = 0;
        } else if (entry) {
            // The walk into a body names its layer, which here has no share.
            probe_.source += fmt::format(
                "#undef PBR_LOBES\n#define PBR_LOBES(LOBE) LOBE(subsurface, Subsurface, SUBSURFACE) {}\n", entry->text);
        }
        probe_.source += lobe_probe_source;
        probe_.first =
            device().upload(prepare_materials(std::array{material}, probe_.defines.at("MATERIAL_ROWS"), {}).rows);
        probe_.second = device().upload(embedded_energy_tables());
    }

    void look_from(float cosine, bool outside) {
        const float sine = std::sqrt(1 - cosine * cosine);
        view_ = {0.6F * sine, 0.8F * sine, cosine, outside ? 1 : 0};
    }

    std::vector<glm::vec4> operator()(Ask ask, const std::vector<glm::vec4>& inputs) {
        probe_.constants = device().upload(std::vector{view_, glm::vec4(static_cast<float>(ask))});
        return probe_(inputs);
    }

    double mean(Ask ask, std::size_t count) {
        double sum = 0;
        for (const glm::vec4& value : (*this)(ask, random_inputs(count))) sum += value.g;
        return sum / static_cast<double>(count);
    }

    /// Of the channel that has most.
    double brightest_mean(Ask ask, std::size_t count) {
        glm::dvec4 sum(0);
        for (const glm::vec4& value : (*this)(ask, random_inputs(count))) sum += value;
        return std::max({sum.r, sum.g, sum.b}) / static_cast<double>(count);
    }

    /// Leaves out the features that change other lobes, which then run their plain code.
    LobeUnderTest& make_plain() {
        for (const char* feature : {"HAS_SPECULAR", "HAS_ANISOTROPY", "HAS_COAT_NORMAL", "HAS_IRIDESCENCE"})
            probe_.defines.at(feature) = 0;
        name += ", plain";
        return *this;
    }

    bool is_smooth() { return std::isinf((*this)(Ask::sample, random_inputs(1)).front().w); }

    std::string name;

private:
    Probe probe_;
    glm::vec4 view_{0, 0, 1, 1};
};

std::vector<LobeUnderTest> every_lobe(const Material& material) {
    std::vector<LobeUnderTest> lobes{{std::nullopt, material}};
    for (const ListEntry& entry : entries_in("material/lobes.cl", "LOBE")) {
        if (entry.text.find("subsurface") != std::string::npos) continue;  // tests/cli/test_scattering.py has it
        lobes.emplace_back(entry, entry.text.find("clear_wall") == std::string::npos ? material : polished(material));
    }
    lobes.emplace_back(std::nullopt, material).make_plain();
    REQUIRE(lobes.size() > 12);
    return lobes;
}

template <class Check>
void from_several_views(LobeUnderTest& lobe, const Check& check) {
    for (const auto& [cosine, outside] :
         {std::pair{1.0F, true}, {0.7F, true}, {0.2F, true}, {0.9F, false}, {0.4F, false}}) {
        const float shown = cosine;
        INFO(lobe.name, " at a cosine of ", shown, std::string(outside ? "" : " from inside"));
        lobe.look_from(cosine, outside);
        check();
    }
}

TEST_CASE("each rough lobe picks directions as often as it says") {
    for (LobeUnderTest& lobe : every_lobe(busy_material(0.5F))) {
        if (lobe.is_smooth()) continue;
        from_several_views(lobe, [&] {
            CHECK(direction_misfit(lobe(Ask::sample, random_inputs(100'000)), lobe(Ask::evaluate, sphere_grid())) <
                  largest_misfit);
        });
    }
}

TEST_CASE("in a furnace each white lobe returns some light and never more than all, and its samples find that") {
    for (LobeUnderTest& lobe : every_lobe(busy_material(1))) {
        from_several_views(lobe, [&] {
            const double sampled = lobe.mean(Ask::weight, 100'000);
            CHECK(sampled > 0.005);
            CHECK(sampled < 1.01);
            if (lobe.is_smooth()) return;
            const std::vector<glm::vec4> values = lobe(Ask::evaluate, sphere_grid());
            double integral = 0;
            for (std::size_t i = 0; i < values.size(); ++i) integral += values[i].g * sphere_grid()[i].w;
            CHECK(sampled == doctest::Approx(integral).epsilon(0.01).scale(0.05));
        });
    }
}

TEST_CASE("a sample says which layer drew it, and how it scattered") {
    enum { reflect = 1, transmit = 2, diffuse = 4, glossy = 8, smooth = 16 };
    // In the order of PBR_LOBES. A solid reflects only from inside.
    const std::vector<int> expected{reflect | glossy,  reflect | glossy,  reflect | glossy,  reflect | glossy,
                                    transmit | smooth, transmit | glossy, transmit | glossy, transmit | diffuse,
                                    reflect | diffuse, reflect | diffuse};
    std::vector<int> found(expected.size());
    for (const Material& material : {busy_material(0.5F).set("subsurface", 0.5F), polished(busy_material(0.5F))}) {
        LobeUnderTest layers(std::nullopt, material);
        layers.look_from(0.7F, true);
        for (const glm::vec4& sample : layers(Ask::origin, random_inputs(20'000))) {
            if (sample.w > 0) found.at(static_cast<std::size_t>(sample.x)) |= static_cast<int>(sample.y);
        }
    }
    CHECK(found == expected);
}

TEST_CASE("white layers together return all light") {
    LobeUnderTest layers(std::nullopt, busy_material(1).set("iridescence", 0));  // a film has colours
    from_several_views(layers, [&] { CHECK(std::abs(layers.mean(Ask::weight, 100'000) - 1) < 0.01); });
    layers.make_plain();
    from_several_views(layers, [&] { CHECK(std::abs(layers.mean(Ask::weight, 100'000) - 1) < 0.01); });
}

/// In the brightest channel, from head on to grazing.
void check_returns_all(const Material& material, const std::string& name) {
    LobeUnderTest layers(std::nullopt, material);
    for (const float cosine : {1.0F, 0.75F, 0.45F, 0.2F, 0.05F}) {
        INFO(name, " at a cosine of ", cosine);
        layers.look_from(cosine, true);
        CHECK(std::abs(layers.brightest_mean(Ask::weight, 100'000) - 1) < 0.015);
    }
}

TEST_CASE("over white, sheen, anisotropy, a tinted reflection and a film lose no light at any roughness") {
    const auto white = [] { return Material(MaterialType::pbr).set("color", 1); };
    for (const float roughness : {0.0F, 0.13F, 0.32F, 0.6F, 1.0F}) {
        INFO("roughness ", roughness);
        const Material base = white().set("roughness", roughness);
        check_returns_all(white().set("sheen_color", 1).set("sheen_roughness", roughness), "sheen");
        check_returns_all(Material(base).set("specular", 0.7F).set("specular_color", Color{30, 9, 2}), "specular");
        check_returns_all(Material(base).set("iridescence", 1).set("iridescence_ior", 1.8F), "film");
        for (const float anisotropy : {0.3F, 0.68F, 1.0F}) {
            INFO("anisotropy ", anisotropy);
            check_returns_all(Material(base).set("metallic", 1).set("anisotropy", anisotropy), "brushed metal");
        }
    }
}

TEST_CASE("each lobe carries the same from the light as from the camera") {
    for (LobeUnderTest& lobe : every_lobe(busy_material(0.5F))) {
        INFO(lobe.name);
        CHECK(lobe.mean(Ask::from_light, 1'000'000) ==
              doctest::Approx(lobe.mean(Ask::from_camera, 1'000'001)).epsilon(0.01).scale(0));
    }
}

}  // namespace
}  // namespace ibl::test
