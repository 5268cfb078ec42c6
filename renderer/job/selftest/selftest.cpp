#include "job/selftest/selftest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "job/shot/shot.hpp"

namespace ibl {

SelftestSubject SelftestSubject::of(Engine& engine, const WarningSink& warn) {
    Device& device = engine.device();
    return {.multiply = [&device](Floats a, Floats b, std::span<float> c,
                                  MatmulShape shape) { ibl::multiply(device, a, b, c, shape); },
            .reduce = [&device](const Expression& expression, std::size_t count, Floats a,
                                Floats c) { return ibl::reduce(device, expression, count, a, c); },
            .render =
                [&engine, warn](const Scene& scene, Image map, const KernelFormRequest& form) {
                    LoadedMap loaded = load_map(engine.device(), {std::move(map), "map"}, form, Observer().warn);
                    return render_shot(engine, {scene, loaded}, {}, {.warn = warn}).image;
                }};
}

void SelftestCheck::compare(double actual, double expected, double scale) {
    require(!std::isnan(actual));
    if (actual != expected) error = std::max(error, std::abs(actual - expected) / scale);
}

void SelftestCheck::require(bool condition) {
    if (!condition) error = std::numeric_limits<double>::infinity();
}

}  // namespace ibl
