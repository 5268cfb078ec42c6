#include <cmath>
#include <limits>
#include <random>

#include <fmt/format.h>

#include "job/selftest/selftest.hpp"

namespace ibl {
namespace {

using Kind = Expression::Kind;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// From -1 to 1, and the same on every system.
std::vector<float> random_values(std::size_t count, unsigned seed) {
    std::mt19937 generator(seed);
    std::vector<float> values(count);
    for (float& value : values) value = std::ldexp(static_cast<float>(generator() >> 8), -23) - 1;
    return values;
}

SelftestCheck check_product(const SelftestSubject& subject, MatmulShape shape) {
    const auto [m, k, n] = shape;
    const std::vector<float> a = random_values(m * k, 1);
    const std::vector<float> b = random_values(k * n, 2);
    std::vector<float> c(m * n, not_a_number);
    subject.multiply(a, b, c, shape);

    SelftestCheck result{{.name = fmt::format("matmul {} x {} x {}", m, k, n), .tolerance = 1e-5}};
    const double typical_size = std::sqrt(static_cast<double>(k));
    for (std::size_t i = 0; i < c.size(); ++i) {
        double sum = 0;
        for (std::size_t j = 0; j < k; ++j) sum += static_cast<double>(a[i / n * k + j]) * b[j * n + i % n];
        result.compare(c[i], sum, typical_size);
    }
    return result;
}

struct ReductionCase {
    std::string_view name;
    Expression expression;
    std::vector<float> a;
    std::vector<float> c;

    std::size_t count() const { return a.size() / expression.stride; }

    double element(std::size_t i) const {
        const float* first = &a[i * expression.stride];
        if (expression.kind == Kind::luminance) return 0.2126 * first[0] + 0.7152 * first[1] + 0.0722 * first[2];
        return expression.kind == Kind::a_plus_c ? static_cast<double>(*first) + c[i] : *first;
    }
};

Reduction reduce_on_host(const ReductionCase& input) {
    Reduction result;
    for (std::size_t i = 0; i < input.count(); ++i) {
        const double value = input.element(i);
        if (!std::isfinite(value)) continue;
        const auto rounded = static_cast<float>(value);
        if (rounded < result.min) std::tie(result.min, result.min_index) = std::pair(rounded, i);
        if (rounded > result.max) std::tie(result.max, result.max_index) = std::pair(rounded, i);
        result.sum += value;
        ++result.finite;
    }
    result.non_finite = input.count() - result.finite;
    return result;
}

SelftestCheck check_reduction(const SelftestSubject& subject, const ReductionCase& input) {
    const Reduction actual = subject.reduce(input.expression, input.count(), input.a, input.c);
    const Reduction expected = reduce_on_host(input);
    SelftestCheck result{{.name = fmt::format("reduction {}, n = {}", input.name, input.count()), .tolerance = 1e-5}};
    result.compare(actual.min, expected.min);
    result.compare(actual.max, expected.max);
    result.compare(actual.sum, expected.sum, std::sqrt(static_cast<double>(input.count()) + 1));
    result.require(actual.min_index == expected.min_index && actual.max_index == expected.max_index);
    result.require(actual.finite == expected.finite && actual.non_finite == expected.non_finite);
    return result;
}

std::vector<float> ties_and_non_finite(std::size_t count) {
    std::vector<float> values = random_values(count, 3);
    for (float& value : values) value = std::round(100 * value);
    for (std::size_t i = 0; i < count; i += 7) values[i] = not_a_number;
    for (std::size_t i = 1; i < count; i += 101) values[i] *= std::numeric_limits<float>::infinity();
    return values;
}

}  // namespace

void check_compute(const SelftestSubject& subject, const SelftestSink& report) {
    // Square, no multiple of any tile, tall as points are, deep, and wide as a map's rows are.
    for (const MatmulShape shape :
         {MatmulShape{256, 256, 256}, {131, 67, 97}, {100'003, 4, 4}, {9, 50'021, 3}, {5, 61, 3001}}) {
        report(check_product(subject, shape));
    }
    constexpr std::size_t many = 1'000'003;
    report(check_reduction(subject, {"of nothing"}));
    report(check_reduction(subject, {"of values", {}, random_values(many, 4)}));
    report(check_reduction(subject, {"of ties and NaNs", {}, ties_and_non_finite(70'001)}));
    report(
        check_reduction(subject, {"of luminance", {.kind = Kind::luminance, .stride = 3}, random_values(3 * many, 5)}));
    report(
        check_reduction(subject, {"b = min(A + C)", {Kind::a_plus_c}, random_values(many, 6), random_values(many, 7)}));
}

}  // namespace ibl
