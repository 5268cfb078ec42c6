#include <algorithm>
#include <fstream>
#include <utility>

#include <doctest/doctest.h>

#include "library_support.hpp"

namespace library_test {
namespace {

TEST_CASE("a built scene renders, with progress and layers") {
    std::vector<double> shares;
    const ibl::Picture picture = ibl::Renderer().render(
        close_ball().build(), {.warn = nullptr, .progress = [&](double share) { shares.push_back(share); }},
        {.id = true});
    CHECK(picture.width() == 8);
    CHECK(picture.height() == 6);
    CHECK(is_everywhere(picture, {0.5F, 0.25F, 0.125F}));
    CHECK(std::ranges::count(picture.alpha(), 1.0F) == 48);
    CHECK(std::ranges::count(picture.layer("id"), 1.0F) == 48);
    CHECK(picture.layer("variance").empty());
    CHECK(!picture.was_cancelled());
    REQUIRE(!shares.empty());
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);
}

TEST_CASE("a refined render traces only what it lacks, and ends with the bits of one render") {
    const ibl::LoadedScene scene = ibl::SceneBuilder()
                                       .add_sphere({0, 0, 0}, 1, R"({"type": "glass"})")
                                       .add_plane({0, -1, 0}, {0, 1, 0})
                                       .set("environment.preset", "sunny")
                                       .set("film", R"({"width": 16, "height": 12})")
                                       .set("render.samples", "96")
                                       .build();
    ibl::Renderer renderer;
    const ibl::Picture whole = renderer.render(scene);
    CHECK(renderer.refine(scene, 50).render_facts()->samples == 50);
    CHECK(renderer.refine(scene, 80, {}, {.cancelled = [] { return true; }}).was_cancelled());
    double least_share = 1;
    const ibl::Observer observer{.progress = [&](double share) { least_share = std::min(least_share, share); }};
    CHECK(std::ranges::equal(renderer.refine(scene, 96, {}, observer).rgb(), whole.rgb()));
    CHECK(least_share > 0.5);

    // After anything else it begins anew.
    renderer.refine(scene, 8);
    renderer.render(close_ball().build());
    CHECK(std::ranges::equal(renderer.refine(scene, 1000).rgb(), whole.rgb()));
}

TEST_CASE("named materials, planes, meshes and maps are built too, whatever their files are called") {
    const Folder folder;
    const fs::path map = folder / u8"himmel \u00fc '1'.exr";
    const fs::path model = folder / u8"\u58c1.obj";
    ibl::Renderer renderer;
    renderer.save(ibl::Picture(1, 1, std::array{2.0F, 4.0F, 8.0F}), map);
    std::ofstream(model) << "v -90 -90 0\nv 90 -90 0\nv 0 90 0\nf 1 2 3\n";

    ibl::SceneBuilder common;
    common.light_with(map).set("film", R"({"width": 4, "height": 4})").set("render.integrator", "raycast");
    common.set("materials", R"({"half": {"type": "mirror", "color": 0.5}})");
    CHECK(is_everywhere(renderer.render(common.build()), {2, 4, 8}));
    CHECK(
        is_everywhere(renderer.render(ibl::SceneBuilder(common).add_plane({}, {0, 0, 1}, "half").build()), {1, 2, 4}));
    CHECK(is_everywhere(renderer.render(ibl::SceneBuilder(common).add_mesh(model, "half").build()), {1, 2, 4}));
}

TEST_CASE("a file is loaded with settings, and a saved picture reads back") {
    const Folder folder;
    std::ofstream(folder / "sky.json") << R"({"environment": {"color": 0.25}, "film": {"width": 3, "height": 2}})";
    ibl::Renderer renderer;
    const ibl::Picture picture = renderer.render(ibl::LoadedScene::from_file(
        folder / "sky.json", {{"environment.intensity", "2"}, {"film.exposure", "1"}, {"film.tonemap", "clip"}}));
    renderer.save(picture, folder / "sky.exr");
    renderer.save(picture, folder / "sky.png");
    CHECK(is_everywhere(ibl::Picture::read(folder / "sky.exr"), {0.5F, 0.5F, 0.5F}));
    CHECK(is_everywhere(ibl::Picture::read(folder / "sky.png"), {1, 1, 1}));
}

TEST_CASE("a cancelled render keeps the samples that it has") {
    bool begun = false;
    const ibl::Picture picture =
        ibl::Renderer().render(close_ball().set("render.samples", "1000000").build(),
                               {.progress = [&](double) { begun = true; }, .cancelled = [&] { return begun; }});
    CHECK(picture.was_cancelled());
    CHECK(is_everywhere(picture, {0.5F, 0.25F, 0.125F}));
}

TEST_CASE("launches stay small under an empty sky, where costly geometry lies below it") {
    constexpr int crowd = 10000;
    const Folder folder;
    ibl::SceneBuilder spheres;
    std::ofstream needles(folder / "needles.obj");
    for (int i = 0; i < crowd; ++i) {
        spheres.add_sphere({i * 1e-5, -3, 0}, 1, R"({"type": "diffuse"})");
        needles << "v -1 -4 -1\nv 1 -2 " << 1 + i * 1e-4 << "\nv 1.001 -2 1\nf -1 -2 -3\n";
    }
    needles.close();
    ibl::SceneBuilder triangles;
    triangles.add_mesh(folder / "needles.obj", R"({"type": "diffuse"})");

    const ibl::DeviceList found = ibl::find_devices();
    const ibl::DeviceInfo& device = found.devices.at(found.chosen.value_or(0));
    // A sample that meets the crowd makes 100,000 tests, and a core or a GPU's thread makes 100 million a second.
    const double in_three_seconds = 3000.0 * device.compute_units * (device.type == ibl::DeviceType::cpu ? 1 : 32);
    for (ibl::SceneBuilder* scene : {&spheres, &triangles}) {
        scene->look({0, 0, 12}, {0, 0, 0}).set("film", R"({"width": 1024, "height": 1024})").set("render.samples", "4");
        double done = 0;
        double largest_share = 0;
        const auto note = [&](double share) {
            largest_share = std::max(largest_share, share - std::exchange(done, share));
        };
        ibl::Renderer().render(scene->build(), {.progress = note, .cancelled = [&] { return done > 0.25; }});
        CHECK(largest_share > 0);
        CHECK(largest_share * 4 * 1024 * 1024 < in_three_seconds);
    }
}

TEST_CASE("pictures are compared") {
    const ibl::Picture grey(2, 1, std::array{1.0F, 1.0F, 1.0F, 1.0F, 1.0F, 1.0F});
    const ibl::Picture redder(2, 1, std::array{1.0F, 1.0F, 1.0F, 1.5F, 1.0F, 1.0F});
    CHECK(ibl::compare(grey, grey).agree);
    const ibl::Comparison comparison = ibl::compare(redder, grey);
    CHECK(!comparison.agree);
    CHECK(comparison.max_error == 0.5);
    CHECK(comparison.region.value_or(ibl::PixelRegion{}).x == 1);
    CHECK(ibl::compare(redder, grey, {.fail = 0.6}).agree);
}

TEST_CASE("the product and the reduction") {
    ibl::Renderer renderer;
    const std::array<float, 6> a{1, 2, 3, 4, 5, 6};
    std::array<float, 2> c{};
    renderer.multiply(a, std::array<float, 3>{1, 10, 100}, c, {.m = 2, .k = 3, .n = 1});
    CHECK(c == std::array<float, 2>{321, 654});
    CHECK_THROWS_AS(renderer.multiply(a, a, c, {.m = 2, .k = 3, .n = 2}), ibl::Error);

    const ibl::Reduction sums =
        renderer.reduce({.kind = ibl::Expression::Kind::a_plus_c}, 3, a, std::array<float, 3>{9, -9, 0});
    CHECK(sums.min == -7);
    CHECK(sums.min_index == 1);
    CHECK(sums.max == 10);
    CHECK(sums.sum == 6);
}

TEST_CASE("errors cross the library's border with their types and their places") {
    CHECK(input_error_of([] { close_ball().add_sphere({}, -1).build(); }).find("objects.1.radius") !=
          std::string::npos);
    CHECK(input_error_of([] { close_ball(R"(x"}, {"type": "plane)").build(); }).find("material") != std::string::npos);
    CHECK(input_error_of([] { ibl::LoadedScene::from_json("{\n  ?"); }).starts_with("scene:2:3"));
    CHECK(input_error_of([] { ibl::Picture::read("missing.exr"); }).starts_with("missing.exr"));
    CHECK_THROWS_AS(ibl::Picture(2, 2, std::array{1.0F}), ibl::InputError);
    CHECK_THROWS_AS(ibl::Renderer("no such device"), ibl::DeviceError);
}

}  // namespace
}  // namespace library_test
