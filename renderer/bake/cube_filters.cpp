#include "bake/cube_filters.hpp"

#include <cmath>
#include <numbers>

#include "core/memory.hpp"
#include "ibl/error.hpp"
#include "prepare/view.hpp"

namespace ibl {
namespace {

std::vector<kernel::CubeSide> cube_sides() {
    const Cubemap cube(2);
    std::vector<kernel::CubeSide> sides;
    for (const CubeFace face : cube_faces) {
        const glm::dvec3 out = cube.direction_of({face, {1, 1}});
        sides.push_back(
            {{out, 0}, {cube.direction_of({face, {2, 1}}) - out, 0}, {cube.direction_of({face, {1, 2}}) - out, 0}});
    }
    return sides;
}

Cubemap blank_cube(int size) {
    require_memory(cube_faces.size() * sizeof(Color) * size * size, "the faces of a cube");
    return Cubemap(size);
}

Cubemap shrunk_by(const Cubemap& fine, int factor) {
    Cubemap cube(fine.size() / factor);
    for (int y = 0; y < fine.size(); ++y) {
        for (int x = 0; x < fine.size(); ++x) {
            const glm::ivec2 place = glm::ivec2(x, y) / factor;
            const auto share = static_cast<float>(fine.solid_angle({x, y}) / cube.solid_angle(place));
            for (const CubeFace face : cube_faces) cube.texel(face, place) += share * fine.texel(face, {x, y});
        }
    }
    return cube;
}

/// The integral of the kernels' weight over all directions.
double lobe_integral(double alpha) {
    const double a = (1 + alpha * alpha) / 2;
    const double b = (1 - alpha * alpha) / 2;
    const double moment = b < 1e-4 ? 0.5 / (a * a) : (a / (a - b) - 1 + std::log((a - b) / a)) / (b * b);
    return 2 * std::numbers::pi * alpha * alpha * moment;
}

}  // namespace

Program CubeFilters::program(int lanes) {
    Program program = Program::from_file("entry/bake.cl", {{"LANES", lanes}, {"MAP_IS_IMAGE", 0}});
    program.flush_denormals = true;
    return program;
}

CubeFilters::CubeFilters(Device& device, int lanes)
    : device_(device), lanes_(lanes), program_(program(lanes)), sides_(device.upload(cube_sides())) {}

void CubeFilters::run(const std::string& name, std::size_t items, const std::vector<KernelArgument>& arguments,
                      const Observer& observer) const {
    const Kernel kernel = device_.kernel(program_, name);
    const std::size_t at_once =
        device_.info().type == DeviceType::cpu ? 2048 * std::size_t{device_.info().compute_units} : 1 << 17;
    for (std::size_t done = 0; done < items; done += at_once) {
        if (observer.cancelled()) throw Interrupted("interrupted; nothing of this map was written");
        const auto first = static_cast<unsigned>(done);
        const auto end = static_cast<unsigned>(std::min(done + at_once, items));
        std::vector<KernelArgument> all{first, end};
        all.insert(all.end(), arguments.begin(), arguments.end());
        device_.launch(kernel, end - first, tracer_group_size(device_.info(), kernel), all);
        device_.finish();
        observer.progress(static_cast<double>(end) / static_cast<double>(items));
    }
}

Cubemap CubeFilters::average(const DeviceMap& map, const Environment& environment, double mean, int size,
                             const Observer& observer) const {
    // A texel is one work-item's, so a small cube is made from a larger one.
    const int factor = (std::clamp(map.image().height / 4, 1, 256) + size - 1) / size;
    const int fine_size = factor * size;
    Cubemap cube = blank_cube(fine_size);
    std::array settings{map.describe(prepare_environment(environment), {})};
    settings.front().intensity = 1;  // as for the other levels
    const std::span texels = cube.texels();
    const Memory result = device_.allocate_for(texels);
    run("average_cube", texels.size(),
        {sides_, fine_size, device_.upload(settings), map.texels(), static_cast<float>(4 * mean), result}, observer);
    device_.download(result, texels);
    if (factor > 1) return shrunk_by(cube, factor);
    return cube;
}

Cubemap CubeFilters::prefilter(const MapPatches& patches, const Memory& on_device, double alpha, int size,
                               const Observer& observer) const {
    Cubemap cube = blank_cube(size);
    const int across = std::min(lanes_, 4);
    const int down = lanes_ / across;
    const std::size_t tiles = cube_faces.size() * ((size + across - 1) / across) * ((size + down - 1) / down);
    const std::span texels = cube.texels();
    const Memory result = device_.allocate_for(texels);
    run("prefilter_cube", tiles,
        {sides_, size, on_device, static_cast<int>(patches.list.size()), static_cast<float>(alpha), result}, observer);
    device_.download(result, texels);
    const double scale = patches.unit / lobe_integral(alpha);
    for (Color& texel : texels)
        texel =
            glm::min(glm::dvec3(texel) * scale + glm::dvec3(patches.floor), double{std::numeric_limits<float>::max()});
    return cube;
}

Image CubeFilters::split_sum_table(const Observer& observer) const {
    constexpr int size = 128;
    Image table{.width = size, .height = size};
    table.rgb.resize(3 * table.pixel_count());
    const Memory result = device_.allocate_for(table.rgb);
    run("tabulate_split_sum", table.pixel_count() / lanes_, {size, result}, observer);
    device_.download(result, table.rgb);
    return table;
}

}  // namespace ibl
