#include "inspect/false_color.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/parallel.hpp"
#include "drawing/lettering.hpp"

namespace ibl {
namespace {

constexpr int side = 1024;
constexpr int legend_height = 84;
constexpr int lowest_stop = -8;
constexpr int highest_stop = 12;

/// Cold below the mean, grey at it, and hot above.
Paint paint_of(int stop) {
    constexpr std::array<Paint, 11> every_other_stop{{{10, 5, 30},
                                                      {45, 20, 120},
                                                      {25, 80, 200},
                                                      {30, 160, 185},
                                                      {128, 128, 128},
                                                      {110, 200, 70},
                                                      {250, 225, 40},
                                                      {250, 135, 20},
                                                      {215, 30, 30},
                                                      {255, 165, 165},
                                                      paints::white}};
    const auto step = static_cast<std::size_t>(stop - lowest_stop);
    return (every_other_stop[step / 2] + every_other_stop[(step + 1) / 2]) / 2.0F;
}

/// The mean luminance of the texels under a pixel of the preview; not finite if any of them is not.
double luminance_under(const Image& image, glm::ivec2 pixel, glm::ivec2 size) {
    const glm::ivec2 texels(image.width, image.height);
    const glm::ivec2 from = pixel * texels / size;
    const glm::ivec2 to = glm::max((pixel + 1) * texels / size, from + 1);
    double sum = 0;
    for (int y = from.y; y < to.y; ++y) {
        for (int x = from.x; x < to.x; ++x)
            sum += luminance(image.color(static_cast<std::size_t>(y) * image.width + x));
    }
    return sum / ((to.x - from.x) * (to.y - from.y));
}

Paint paint_for(double value, double mean) {
    if (!std::isfinite(value)) return paints::magenta;
    if (value <= 0) return paints::black;
    return paint_of(
        static_cast<int>(std::clamp<double>(std::round(std::log2(value / mean)), lowest_stop, highest_stop)));
}

void draw_ring(DisplayImage& canvas, glm::ivec2 centre, glm::ivec2 size) {
    constexpr int radius = 18;
    constexpr int reach = radius + 3;
    for (int y = std::max(centre.y - reach, 0); y <= std::min(centre.y + reach, size.y - 1); ++y) {
        for (int x = centre.x - reach; x <= centre.x + reach; ++x) {
            const double gap = std::abs(glm::length(glm::dvec2(x - centre.x, y - centre.y)) - radius);
            const glm::ivec2 pixel((x % size.x + size.x) % size.x, y);
            if (gap < 2.5) fill(canvas, pixel, pixel + 1, gap < 1.2 ? paints::white : paints::black);
        }
    }
}

void draw_legend(DisplayImage& canvas, int top, double mean) {
    constexpr int stops = highest_stop - lowest_stop + 1;
    constexpr int cell = side / stops;
    const Lettering lettering(18);
    for (int stop = lowest_stop; stop <= highest_stop; ++stop) {
        const int left = (side - stops * cell) / 2 + (stop - lowest_stop) * cell;
        fill(canvas, {left, top + 8}, {left + cell, top + 30}, paint_of(stop));
        lettering.write_centred(canvas, {left + cell / 2, top + 35}, stop == 0 ? "0" : fmt::format("{:+}", stop));
    }
    lettering.write_centred(
        canvas, {side / 2, top + 60},
        fmt::format("Stops from the mean luminance, {:.3g}.   Ring: sun.   Magenta: not finite.", mean));
}

}  // namespace

DisplayImage draw_false_color(const Image& image, const Inspection& inspection) {
    const glm::ivec2 size =
        glm::max(glm::ivec2(image.width, image.height) * side / std::max(image.width, image.height), 1);
    DisplayImage canvas{.width = side, .height = size.y + legend_height};
    canvas.rgba.resize(std::size_t{4} * canvas.width * canvas.height);
    fill(canvas, {0, 0}, {canvas.width, canvas.height}, Paint(32));

    const double mean = std::max(inspection.statistics.survey.ambient, 0.0);
    parallel_for(size.y, 16, [&](std::size_t begin, std::size_t end) {
        for (glm::ivec2 pixel(0, begin); pixel.y < static_cast<int>(end); ++pixel.y) {
            for (pixel.x = 0; pixel.x < size.x; ++pixel.x) {
                fill(canvas, pixel, pixel + 1, paint_for(luminance_under(image, pixel, size), mean));
            }
        }
    });
    if (inspection.sun) draw_ring(canvas, inspection.sun->uv() * glm::dvec2(size), size);
    draw_legend(canvas, size.y, mean);
    return canvas;
}

}  // namespace ibl
