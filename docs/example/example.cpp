// Renders a gold ball under a map, twice with different noise, and checks that the two agree.
// usage: example MAP OUTPUT
#include <iostream>

#include <ibl/render.hpp>

int main(int argc, char** argv) try {
    if (argc != 3) throw ibl::InputError("usage: example MAP OUTPUT");
    ibl::SceneBuilder builder;
    builder.light_with(argv[1])
        .look({0, 2, 6}, {0, 1, 0})
        .add_plane({0, 0, 0}, {0, 1, 0})
        .add_sphere({0, 1, 0}, 1, R"({"type": "pbr", "color": "#ffd27f", "metallic": 1, "roughness": 0.3})")
        .set("film", R"({"width": 320, "height": 180, "exposure": "auto"})");

    ibl::Renderer renderer;
    const ibl::Observer observer{.progress = [](double share) { std::cerr << '\r' << int(100 * share) << " % "; }};
    const ibl::Picture golden = renderer.render(builder.build(), observer, {.variance = true});
    renderer.save(golden, argv[2]);

    const ibl::Reduction light =
        renderer.reduce({.kind = ibl::Expression::Kind::luminance, .stride = 3}, golden.rgb().size() / 3, golden.rgb());
    std::cout << "The brightest pixel has a luminance of " << light.max << ".\n";

    const ibl::Picture picture = renderer.render(builder.set("render.seed", "1").build());
    const ibl::Comparison comparison = ibl::compare(picture, golden);
    std::cout << comparison.message << '\n';
    return comparison.agree ? 0 : 1;
} catch (const ibl::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
