#include <cstdlib>
#include <fstream>
#include <optional>

#include <doctest/doctest.h>

#include "library_support.hpp"

namespace library_test {
namespace {

/// Two diffuse balls that shade each other, so that every pixel's samples differ. It needs no kernel but close_ball's.
constexpr const char* two_balls = R"({"environment": {"color": 1}, "film": {"width": 12, "height": 8},
    "render": {"samples": 32}, "objects": [
    {"type": "sphere", "center": [-1, 0, 0], "material": {"type": "diffuse", "color": [0.8, 0.4, 0.2]}},
    {"type": "sphere", "center": [1, 0, 0], "material": {"type": "diffuse", "color": 0.3}}]})";

ibl::LoadedScene balls(const std::vector<ibl::Setting>& settings = {}) {
    return ibl::LoadedScene::from_json(two_balls, settings);
}

bool same_pixels(const ibl::Picture& a, const ibl::Picture& b) {
    return !a.rgb().empty() && std::ranges::equal(std::as_bytes(a.rgb()), std::as_bytes(b.rgb())) &&
           std::ranges::equal(std::as_bytes(a.alpha()), std::as_bytes(b.alpha()));
}

double error_between(const ibl::Picture& a, const ibl::Picture& b) { return ibl::compare(a, b).rmse; }

std::string as_word(const fs::path& path) { return " \"" + path.string() + "\""; }

TEST_CASE("the program and the library give the same pixels, bit for bit") {
    const Folder folder;
    std::ofstream(folder / "balls.json") << two_balls;
    std::string command = as_word(IBL_PROGRAM) + as_word(folder / "balls.json") + " -q --seed 5 --exposure auto -o" +
                          as_word(folder / "program.exr") + " -o" + as_word(folder / "program.png");
#ifdef _WIN32
    command = '"' + command + '"';  // cmd.exe drops the outermost pair
#endif
    REQUIRE(std::system(command.c_str()) == 0);

    ibl::Renderer renderer;
    const ibl::Picture picture = renderer.render(balls({{"render.seed", "5"}}));
    renderer.save_with(picture, folder / "library.png", {.auto_exposure = true});
    CHECK(same_pixels(picture, ibl::Picture::read(folder / "program.exr")));
    CHECK(same_pixels(ibl::Picture::read(folder / "library.png"), ibl::Picture::read(folder / "program.png")));
    CHECK(!same_pixels(picture, renderer.render(balls())));
}

TEST_CASE("a checkpoint resumes to the pixels of an unbroken render") {
    const Folder folder;
    const ibl::LoadedScene scene = balls({{"render.samples", "4096"}});
    const ibl::RenderOptions options{.checkpoint = folder / "state"};
    ibl::Renderer renderer;
    double reached = 0;
    CHECK(
        renderer
            .render_with(scene, options,
                         {.progress = [&](double share) { reached = share; }, .cancelled = [&] { return reached > 0; }})
            .was_cancelled());

    std::vector<double> shares;
    const ibl::Picture resumed =
        renderer.render_with(scene, options, {.progress = [&](double share) { shares.push_back(share); }});
    CHECK(shares.at(0) > reached);
    CHECK(same_pixels(resumed, renderer.render(scene)));
    CHECK_THROWS_AS(renderer.render_with(balls({{"render.seed", "1"}}), options), ibl::InputError);
}

TEST_CASE("sample ranges merge into the whole, with no device") {
    const Folder folder;
    const std::vector parts{folder / "a.exr", folder / "b.exr"};
    ibl::Renderer renderer;
    renderer.save(renderer.render_with(balls(), {.range = ibl::SampleRange{0, 8}}), parts[0]);
    renderer.save(renderer.render_with(balls(), {.range = ibl::SampleRange{8, 32}}), parts[1]);
    const ibl::Picture whole = renderer.render(balls());
    CHECK(error_between(ibl::merge(parts), whole) < 1e-6);
    CHECK(error_between(ibl::Picture::read(parts[0]), whole) > 1e-3);

    ibl::Renderer none = ibl::Renderer::on_demand("no such device");
    CHECK(none.merge_to_files(parts, {folder / "whole.exr"}).sample_ranges == "0:32");
    CHECK(same_pixels(ibl::Picture::read(folder / "whole.exr"), ibl::merge(parts)));
    CHECK_THROWS_AS(none.merge_to_files(parts, {folder / "whole.png"}), ibl::DeviceError);
    CHECK_THROWS_AS(none.render_to_files(folder / "missing.json", {folder / "out.exr"}), ibl::InputError);
}

TEST_CASE("pixels with no noise stop early") {
    const ibl::Picture picture =
        ibl::Renderer().render_with(close_ball().set("render.samples", "1024").build(), {.noise = 0.01});
    CHECK(is_everywhere(picture, {0.5F, 0.25F, 0.125F}));
    REQUIRE(picture.render_facts() != nullptr);
    CHECK(picture.render_facts()->mean_samples < 100);
}

TEST_CASE("denoising changes the colour and keeps alpha" * doctest::test_suite("denoiser")) {
    ibl::Renderer renderer;
    std::optional<ibl::Picture> denoised;
    const std::string error = input_error_of([&] { denoised = renderer.render_with(balls(), {.denoise = true}); });
    if (!denoised) {
        REQUIRE(error.find("IBL_OIDN_LIBRARY") != std::string::npos);
        MESSAGE("skipped: this test needs Open Image Denoise");
        return;
    }
    const ibl::Picture raw = renderer.render(balls());
    CHECK(denoised->render_facts()->denoised);
    CHECK(std::ranges::equal(denoised->alpha(), raw.alpha()));
    CHECK(error_between(*denoised, raw) > 0);
    CHECK(error_between(*denoised, raw) < 0.1);
}

TEST_CASE("a map stays resident until its file or colour changes") {
    const Folder folder;
    const fs::path map = folder / "map.pfm";
    ibl::Renderer renderer;
    const auto paint = [&](float value) { renderer.save(ibl::Picture(1, 1, std::array{value, value, value}), map); };
    paint(2);
    const fs::file_time_type first = fs::last_write_time(map);
    const ibl::LoadedScene scene = close_ball().light_with(map).build();
    CHECK(is_everywhere(renderer.render(scene), {1, 0.5F, 0.25F}));
    paint(4);
    fs::last_write_time(map, first);
    CHECK(is_everywhere(renderer.render(scene), {1, 0.5F, 0.25F}));
    fs::last_write_time(map, first + std::chrono::seconds(5));
    CHECK(is_everywhere(renderer.render(scene), {2, 1, 0.5F}));
    CHECK(is_everywhere(renderer.render(close_ball().build()), {0.5F, 0.25F, 0.125F}));
    CHECK(is_everywhere(renderer.render(close_ball().set("environment.color", "2").build()), {1, 0.5F, 0.25F}));
}

TEST_CASE("a batch turns one loaded scene, and skips only what no option has changed") {
    const Folder folder;
    std::ofstream(folder / "balls.json") << two_balls;
    ibl::BatchOptions options{.inputs = {folder / "balls.json"},
                              .output_folder = folder / "out",
                              .turntable_frames = 6,
                              .skip_existing = true};
    ibl::Renderer renderer;
    const ibl::BatchReport report =
        renderer.batch(options, {}, [&](const ibl::JobResult&) { fs::remove(folder / "balls.json"); });
    REQUIRE(report.count(ibl::JobStatus::ok) == 6);
    CHECK(same_pixels(ibl::Picture::read(report.jobs[0].output), renderer.render(balls())));
    const ibl::Picture half_turn = ibl::Picture::read(report.jobs[3].output);
    const ibl::Picture swapped =
        renderer.render(balls({{"objects.0.center", "[1, 0, 0]"}, {"objects.1.center", "[-1, 0, 0]"}}));
    CHECK(error_between(half_turn, swapped) < error_between(half_turn, renderer.render(balls())) / 5);

    std::ofstream(folder / "balls.json") << two_balls;
    CHECK(renderer.batch(options).count(ibl::JobStatus::skipped) == 6);
    options.job.save.precision = ibl::Precision::half;
    CHECK(renderer.batch(options).count(ibl::JobStatus::ok) == 6);
    options.job.render.layers.variance = true;
    CHECK(renderer.batch(options).count(ibl::JobStatus::ok) == 6);
}

TEST_CASE("pictures are inspected, and devices listed") {
    ibl::Renderer renderer;
    const ibl::PictureFacts facts =
        renderer.inspect(ibl::Picture(2, 1, std::array{1.0F, 1.0F, 1.0F, 3.0F, 3.0F, 3.0F}));
    CHECK(facts.mean[1] == doctest::Approx(2));
    CHECK(facts.luminance.max_index == 1);
    const ibl::DeviceList list = ibl::find_devices();
    CHECK(list.devices.at(list.chosen.value()).name == renderer.device_name());
    CHECK(!ibl::find_devices("no such device").chosen);
}

TEST_CASE("options that make no sense are refused before the driver starts") {
    ibl::Renderer none = ibl::Renderer::on_demand("no such device");
    for (const ibl::RenderOptions& options :
         std::vector<ibl::RenderOptions>{{.range = ibl::SampleRange{4, 4}},
                                         {.range = ibl::SampleRange{0, 4}, .noise = 0.1},
                                         {.time_limit = -1},
                                         {.noise = NAN},
                                         {.lanes = 3}}) {
        CHECK_THROWS_AS(none.render_with(balls(), options), ibl::InputError);
    }
    CHECK_THROWS_AS(none.batch({.shard = {0, 0}}), ibl::InputError);
    CHECK_THROWS_AS(ibl::merge({}), ibl::InputError);
    const ibl::Picture dot(1, 1, std::array{1.0F, 1.0F, 1.0F});
    CHECK_THROWS_AS(none.save_with(dot, "dot.png", {.tonemap = "sepia"}), ibl::InputError);
}

}  // namespace
}  // namespace library_test
