#include "post/backplate.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"

namespace ibl {
namespace {

struct Tap {
    std::size_t index;
    float weight;
};

/// For each of `to` pixels, a tent over `from` pixels, `step` of which make one. It widens when shrinking, against
/// aliasing.
std::vector<std::vector<Tap>> tent_taps(int from, int to, double step) {
    const double radius = std::max(step, 1.0);
    std::vector<std::vector<Tap>> all(to);
    for (int i = 0; i < to; ++i) {
        const double center = from / 2.0 + (i + 0.5 - to / 2.0) * step - 0.5;
        float total = 0;
        for (auto j = static_cast<int>(std::ceil(center - radius)); j < center + radius; ++j) {
            all[i].push_back({static_cast<std::size_t>(std::clamp(j, 0, from - 1)),
                              static_cast<float>(1 - std::abs(j - center) / radius)});
            total += all[i].back().weight;
        }
        for (Tap& tap : all[i]) tap.weight /= total;
    }
    return all;
}

}  // namespace

BulkVector<float> scale_to_cover(const Image& photograph, int width, int height) {
    const double step =
        std::min(static_cast<double>(photograph.width) / width, static_cast<double>(photograph.height) / height);
    const auto columns = tent_taps(photograph.width, width, step);
    const auto rows = tent_taps(photograph.height, height, step);
    BulkVector<float> rgb(3 * columns.size() * rows.size());
    parallel_for(rows.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t pixel = begin * width; pixel < end * width; ++pixel) {
            Color sum(0);
            for (const Tap& row : rows[pixel / width]) {
                for (const Tap& column : columns[pixel % width])
                    sum += photograph.color(row.index * photograph.width + column.index) * (row.weight * column.weight);
            }
            for (int c = 0; c < 3; ++c) rgb[3 * pixel + c] = sum[c];
        }
    });
    return rgb;
}

}  // namespace ibl
