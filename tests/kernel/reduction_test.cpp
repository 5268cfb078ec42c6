#include "compute/reduction.hpp"

#include <cfloat>
#include <cmath>

#include <doctest/doctest.h>

#include "compute/tuning.hpp"
#include "ibl/error.hpp"
#include "support/compute.hpp"

namespace ibl::test {
namespace {

using Kind = Expression::Kind;
using Values = std::vector<float>;

double element_at(const Expression& expression, const Values& a, const Values& c, std::size_t i) {
    const float* at = &a[expression.offset + i * expression.stride];
    if (expression.kind == Kind::value) return at[0];
    if (expression.kind == Kind::luminance) return 0.2126 * at[0] + 0.7152 * at[1] + 0.0722 * at[2];
    return at[0] + double{expression.c_factor} * c[expression.c_offset + i * expression.c_stride];
}

void check_against_doubles(const Reduction& found, const Expression& expression, std::size_t count, const Values& a,
                           const Values& c) {
    Reduction right;
    double size = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = static_cast<float>(element_at(expression, a, c, i));
        ++(std::isfinite(value) ? right.finite : right.non_finite);
        if (!std::isfinite(value)) continue;
        if (value < right.min) std::tie(right.min, right.min_index) = std::pair(value, i);
        if (value > right.max) std::tie(right.max, right.max_index) = std::pair(value, i);
        right.sum += value;
        size += std::abs(value);
    }
    // Only a luminance is rounded along the way, from channels of at most 4.
    const double rounding = expression.kind == Kind::luminance ? 1e-6 : 0;
    CHECK((found.min == right.min || std::abs(found.min - right.min) <= rounding));
    CHECK((found.max == right.max || std::abs(found.max - right.max) <= rounding));
    CHECK(found.min_index == right.min_index);
    CHECK(found.max_index == right.max_index);
    CHECK(std::abs(found.sum - right.sum) <= 1e-10 * size + rounding * static_cast<double>(count));
    CHECK(found.finite == right.finite);
    CHECK(found.non_finite == right.non_finite);
}

/// Nine different values, so that ties abound, and a few that are not finite.
Values awkward_values(std::size_t count, std::mt19937& random) {
    Values values = random_floats(count, random);
    for (float& value : values) value = std::round(value * 4) * 0.9F;
    for (const float bad : {NAN, INFINITY, -INFINITY}) {
        for (std::size_t i = 0; i < count / 50; ++i) values[random() % count] = bad;
    }
    return values;
}

void check_expressions(std::size_t count, const ReductionTuning& tuning, std::mt19937& random) {
    for (const Expression& expression :
         {Expression{},
          {.offset = 3},
          {.offset = 1, .stride = 4},
          {.kind = Kind::luminance, .stride = 3},
          {.kind = Kind::a_plus_c, .stride = 2, .c_offset = 2, .c_stride = 3, .c_factor = -1}}) {
        INFO(count, " elements of kind ", static_cast<int>(expression.kind), ", ", tuning.lanes, " lanes");
        const Values a = awkward_values(expression.offset + count * expression.stride, random);
        const Values c = awkward_values(count * expression.c_stride, random);
        const Reduction found = reduce(device(), expression, count, device().upload(a), device().upload(c), tuning);
        check_against_doubles(found, expression, count, a, c);
    }
}

TEST_CASE("short reductions over one work-group and several agree with doubles" * doctest::test_suite("simulated")) {
    std::mt19937 random(1);
    for (const DeviceInfo& kind : device_kinds()) {
        ReductionTuning tuning = choose_reduction_tuning(kind);
        tuning.fewest_steps = 8;
        for (const std::size_t count : {0, 1, 17, 2500}) check_expressions(count, tuning, random);
    }
}

TEST_CASE("reductions of random lengths agree with doubles") {
    std::mt19937 random(2);
    for (const DeviceInfo& kind : device_kinds()) {
        for (int bits = 1; bits < 20; ++bits)
            check_expressions(random() % (1U << bits), choose_reduction_tuning(kind), random);
    }
}

TEST_CASE("the extremes are found at either end, and a reduction repeats exactly") {
    std::mt19937 random(3);
    Values values = random_floats(1'000'003, random);
    values.front() = 2;
    values.back() = -2;
    const Memory memory = device().upload(values);
    for (const DeviceInfo& kind : device_kinds()) {
        const auto run = [&] { return reduce(device(), {}, values.size(), memory, {}, choose_reduction_tuning(kind)); };
        check_against_doubles(run(), {}, values.size(), values, {});
        CHECK(run().sum == run().sum);
    }
}

TEST_CASE("a sum of a hundred million values keeps nine digits") {
    constexpr std::size_t count = 100'000'000;
    const Memory tenth = device().upload(Values{0.1F});
    const Reduction found = reduce(device(), {.stride = 0}, count, tenth, tenth);
    CHECK(found.sum == doctest::Approx(double{0.1F} * count).epsilon(1e-9));
    CHECK(found.finite == count);
}

TEST_CASE("sums of the largest and the smallest floats are right, and of no finite ones zero") {
    for (const float value : {FLT_MAX, -FLT_MAX, FLT_MIN, NAN, INFINITY}) {
        const Values values(70'000, value);
        check_against_doubles(reduce(device(), {}, values.size(), values), {}, values.size(), values, {});
    }
}

TEST_CASE("elements on the host are reduced in pieces") {
    std::mt19937 random(4);
    const Expression bounds{.kind = Kind::a_plus_c, .offset = 1, .stride = 64, .c_offset = 3, .c_stride = 64};
    const std::size_t count = piece_floats / 64 + 100;
    Values values = awkward_values(count * 64, random);
    values[values.size() - 63] = values[values.size() - 61] = 9;
    check_against_doubles(reduce(device(), bounds, count, values, values), bounds, count, values, values);
}

TEST_CASE("elements beyond the end of their array are refused") {
    const Values five(5);
    CHECK_THROWS_AS(reduce(device(), {.kind = Kind::luminance, .stride = 3}, 2, five), Error);
    CHECK_THROWS_AS(reduce(device(), {.kind = Kind::a_plus_c}, 5, five), Error);
    CHECK_THROWS_AS(reduce(device(), {.offset = 5}, 1, five), Error);
}

}  // namespace
}  // namespace ibl::test
