#include "prepare/guide_cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace ibl {
namespace {

constexpr unsigned note_mask = (1U << kernel::NOTE_BITS) - 1;

struct GuideCell {
    unsigned first_place = 0;
    unsigned typical_place = 0;
};

/// Halves the `size` places from `box` on, in which `places` lie. The cell begins at `first`, since a half with too few
/// to learn from stays with the other.
void cut(std::span<const unsigned> places, unsigned first, unsigned box, unsigned size, std::size_t most,
         std::vector<GuideCell>& cells) {
    if (places.size() <= most || size == 1)
        return cells.push_back({first, places.empty() ? box : places[places.size() / 2]});
    const unsigned half = size / 2;
    const auto lower = static_cast<std::size_t>(std::ranges::lower_bound(places, box + half) - places.begin());
    const bool has_lower = lower > most / 16;
    const bool has_upper = places.size() - lower > most / 16;
    if (has_lower) cut(places.first(lower), first, box, half, most, cells);
    if (has_upper) cut(places.subspan(lower), has_lower ? box + half : first, box + half, half, most, cells);
}

}  // namespace

glm::vec4 grid_around(std::span<const unsigned> notes) {
    glm::vec4 grid(0);
    float reach = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<float> values;
        for (std::size_t slot = axis; slot < notes.size(); slot += 3) {
            const auto value = std::bit_cast<float>(notes[slot] << (32 - kernel::NOTE_BITS));
            if (notes[slot] != 0 && std::isfinite(value)) values.push_back(value);
        }
        if (values.empty()) continue;
        std::ranges::sort(values);
        const float low = values[values.size() / 8];
        const float high = values[values.size() * 7 / 8];
        grid[axis] = (low + high) / 2;
        reach = std::max(reach, (high - low) / 2);
    }
    // A floor must not lie just between two boxes, where rounding would share it out.
    return {glm::vec3(grid) + 0.013F * reach, reach > 1e-30F ? 1 / reach : 1};
}

unsigned cut_into_cells(std::span<const unsigned> notes, unsigned wanted, kernel::Lesson& lesson) {
    std::vector<unsigned> places;
    for (const unsigned note : notes) {
        if (note != 0) places.push_back(note & note_mask);
    }
    std::ranges::sort(places);
    constexpr unsigned boxes = 1 << kernel::BOX_BITS;
    std::vector<GuideCell> cells;
    // Halving leaves cells with a little over half of the most, on average.
    auto most = static_cast<std::size_t>(1.8 * static_cast<double>(places.size()) / wanted) + 4;
    for (; cells.empty() || cells.size() > kernel::MOST_GUIDE_CELLS; most += most / 4) {
        cells.clear();
        for (unsigned box = 0; box < kernel::GRID_PLACES; box += boxes)
            cut({std::ranges::lower_bound(places, box), std::ranges::lower_bound(places, box + boxes)}, box, box, boxes,
                most, cells);
    }
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        lesson.parents[cell] = lesson.cell_of_place[cells[cell].typical_place];
        lesson.facings[cell] = static_cast<unsigned char>(cells[cell].first_place / boxes);
    }
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const unsigned end = cell + 1 < cells.size() ? cells[cell + 1].first_place : unsigned{kernel::GRID_PLACES};
        std::fill(lesson.cell_of_place + cells[cell].first_place, lesson.cell_of_place + end,
                  static_cast<unsigned short>(cell));
    }
    return static_cast<unsigned>(cells.size());
}

}  // namespace ibl
