#include "job/selftest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "job/renderer.hpp"

namespace ibl {

SelftestSubject SelftestSubject::of(Device& device) {
    return {.multiply = [&device](Floats a, Floats b, std::span<float> c,
                                  MatmulShape shape) { ibl::multiply(device, a, b, c, shape); },
            .reduce = [&device](const Expression& expression, std::size_t count, Floats a,
                                Floats c) { return ibl::reduce(device, expression, count, a, c); },
            .render =
                [&device](const Scene& scene, Image map, const KernelFormRequest& form) {
                    const Observer silent;
                    LoadedMap loaded = load_map(device, {std::move(map), "map"}, form, silent.warn);
                    return render_scene(device, scene, loaded, {}, silent).image;
                }};
}

void SelftestResult::compare(double actual, double expected, double scale) {
    require(!std::isnan(actual));
    if (actual != expected) error = std::max(error, std::abs(actual - expected) / scale);
}

void SelftestResult::require(bool condition) {
    if (!condition) error = std::numeric_limits<double>::infinity();
}

}  // namespace ibl
