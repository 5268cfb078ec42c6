#include "compute/reduction.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "compute/tuning.hpp"
#include "ibl/error.hpp"
#include "shared/reduction.h"

namespace ibl {
namespace {

using Kind = Expression::Kind;
static_assert(static_cast<int>(Kind::luminance) == kernel::EXPRESSION_LUMINANCE &&
              static_cast<int>(Kind::a_plus_c) == kernel::EXPRESSION_A_PLUS_C);

/// The kernels count in 32 bits, and `safe_sum_scale` must make up for this many of the largest float.
constexpr std::size_t most_elements = std::size_t{1} << 30;
constexpr float safe_sum_scale = 0x1p-32F;

/// The floats from the start of the first of `count` elements to the end of the last, in A and in C.
std::size_t a_extent(const Expression& expression, std::size_t count) {
    return (count - 1) * expression.stride + (expression.kind == Kind::luminance ? 3 : 1);
}
std::size_t c_extent(const Expression& expression, std::size_t count) { return (count - 1) * expression.c_stride + 1; }

void check_sizes(const Expression& expression, std::size_t count, std::size_t a_floats, std::size_t c_floats) {
    const auto check = [&](std::size_t offset, std::size_t stride, std::size_t width, std::size_t floats) {
        if (offset < floats && width <= floats - offset && stride <= UINT32_MAX &&
            (stride == 0 || count - 1 <= (floats - offset - width) / stride))
            return;
        throw Error(fmt::format("{} floats do not hold {} elements that start at {} and lie {} apart", floats, count,
                                offset, stride));
    };
    if (count == 0) return;
    check(expression.offset, expression.stride, a_extent(expression, 1), a_floats);
    if (expression.kind == Kind::a_plus_c) check(expression.c_offset, expression.c_stride, 1, c_floats);
}

/// Joins `reduce_piece(expression, count)` of each run of `piece` elements.
template <class ReducePiece>
Reduction in_pieces(Expression expression, std::size_t count, std::size_t piece, const ReducePiece& reduce_piece) {
    Reduction all;
    for (std::size_t first = 0; first < count; first += piece) {
        const Reduction part = reduce_piece(expression, std::min(piece, count - first));
        if (part.min < all.min) std::tie(all.min, all.min_index) = std::pair(part.min, first + part.min_index);
        if (part.max > all.max) std::tie(all.max, all.max_index) = std::pair(part.max, first + part.max_index);
        all.sum += part.sum;
        all.finite += part.finite;
        all.non_finite += part.non_finite;
        expression.offset += piece * expression.stride;
        expression.c_offset += piece * expression.c_stride;
    }
    return all;
}

Program program_for(const ReductionTuning& tuning) {
    return Program::from_file(
        "entry/reduction.cl",
        {{"ITEMS", tuning.items}, {"LANES", tuning.lanes}, {"BATCH", tuning.batch}, {"CONTIGUOUS", tuning.contiguous}});
}

/// The kernel of both passes, built for a tuning that it can run with.
class ReductionPasses {
public:
    ReductionPasses(Device& device, const ReductionTuning& tuning) : device_(device), tuning_(tuning) {
        for (;; tuning_.items /= 2) {
            kernel_ = device.kernel(program_for(tuning_), "summarise");
            if (items() <= kernel_.largest_group()) break;
        }
    }

    Reduction run(const Expression& expression, std::size_t count, const Memory& a, const Memory& c,
                  float sum_scale) const {
        const kernel::Elements elements{.kind = static_cast<std::uint32_t>(expression.kind),
                                        .count = static_cast<std::uint32_t>(count),
                                        .stride = static_cast<std::uint32_t>(expression.stride),
                                        .c_stride = static_cast<std::uint32_t>(expression.c_stride),
                                        .c_factor = expression.c_factor,
                                        .sum_scale = sum_scale};
        const std::uint32_t steps = steps_for(count);
        const auto groups = static_cast<std::uint32_t>(divide_up(count, items() * tuning_.lanes * steps));
        const Memory summaries = device_.scratch((groups + 1) * sizeof(kernel::Summary));
        const auto pass = [&](std::size_t pass_groups, std::uint32_t earlier) {
            device_.launch(kernel_, pass_groups * items(), items(),
                           {elements, steps, a, std::uint64_t{expression.offset}, c, std::uint64_t{expression.c_offset},
                            summaries, earlier});
        };
        pass(groups, 0);
        if (groups > 1) pass(1, groups);
        kernel::Summary all{};
        device_.download(summaries, std::span(&all, 1), groups > 1 ? groups * sizeof all : 0);
        const double sum = (static_cast<double>(all.sum) + all.sum_lost) / sum_scale;
        return {all.min, all.max, all.min_index, all.max_index, sum, all.finite, count - all.finite};
    }

private:
    std::size_t items() const { return tuning_.items; }

    std::uint32_t steps_for(std::size_t count) const {
        const std::size_t batches = divide_up(count, tuning_.groups * items() * tuning_.lanes * tuning_.batch);
        return static_cast<std::uint32_t>(
            std::clamp(batches * tuning_.batch, tuning_.fewest_steps, tuning_.most_steps));
    }

    Device& device_;
    ReductionTuning tuning_;
    Kernel kernel_;
};

}  // namespace

Program reduction_program(Device& device) {
    ReductionTuning tuning = choose_reduction_tuning(device.info());
    tuning.lanes = device.forms().best({.lanes = tuning.lanes}).lanes;
    return program_for(tuning);
}

Reduction reduce(Device& device, const Expression& expression, std::size_t count, const Memory& a, const Memory& c,
                 ReductionTuning tuning) {
    check_sizes(expression, count, a.bytes() / sizeof(float), c.bytes() / sizeof(float));
    if (count == 0) return {};
    const ReductionPasses passes(device, tuning);
    const Memory& addend = expression.kind == Kind::a_plus_c ? c : a;
    return in_pieces(expression, count, most_elements, [&](const Expression& piece, std::size_t length) {
        // Scaling every sum down would lose the smallest values, so only one that overflows is done again.
        const Reduction plain = passes.run(piece, length, a, addend, 1);
        return std::isfinite(plain.sum) ? plain : passes.run(piece, length, a, addend, safe_sum_scale);
    });
}

Reduction reduce(Device& device, const Expression& expression, std::size_t count, const Memory& a, const Memory& c) {
    ReductionTuning tuning = choose_reduction_tuning(device.info());
    Reduction result;
    device.forms().use_first_that_builds({.lanes = tuning.lanes}, {}, {}, [&](const KernelForm& form) {
        tuning.lanes = form.lanes;
        result = reduce(device, expression, count, a, c, tuning);
    });
    return result;
}

Reduction reduce(Device& device, const Expression& expression, std::size_t count, std::span<const float> a,
                 std::span<const float> c) {
    check_sizes(expression, count, a.size(), c.size());
    const bool reads_c = expression.kind == Kind::a_plus_c;
    const std::size_t widest = std::max({expression.stride, reads_c ? expression.c_stride : 1, std::size_t{1}});
    return in_pieces(expression, count, divide_up(piece_floats, widest), [&](Expression piece, std::size_t length) {
        const Memory a_piece = device.borrow(a.subspan(std::exchange(piece.offset, 0), a_extent(piece, length)));
        const Memory c_piece =
            reads_c ? device.borrow(c.subspan(std::exchange(piece.c_offset, 0), c_extent(piece, length))) : a_piece;
        return reduce(device, piece, length, a_piece, c_piece);
    });
}

}  // namespace ibl
