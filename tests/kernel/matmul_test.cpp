#include "compute/matmul.hpp"

#include <algorithm>
#include <cmath>

#include <doctest/doctest.h>

#include "compute/tuning.hpp"
#include "ibl/error.hpp"
#include "support/compute.hpp"

namespace ibl::test {
namespace {

using Matrix = std::vector<float>;

/// The largest distance from the product in doubles, as a share of the sum of that entry's terms without their signs.
double product_error(const Matrix& a, const Matrix& b, const Matrix& c, MatmulShape shape) {
    double worst = 0;
    for (std::size_t i = 0; i < shape.m * shape.n; ++i) {
        double sum = 0;
        double size = 1e-30;
        for (std::size_t k = 0; k < shape.k; ++k) {
            const double term = double{a[i / shape.n * shape.k + k]} * b[k * shape.n + i % shape.n];
            sum += term;
            size += std::abs(term);
        }
        worst = std::isnan(c[i]) ? INFINITY : std::max(worst, std::abs(c[i] - sum) / size);
    }
    return worst;
}

Matrix product(const Matrix& a, const Matrix& b, MatmulShape shape, const DeviceInfo& kind) {
    constexpr float guard = 12345;
    Matrix c(shape.m * shape.n + 1, guard);
    const Memory result = device().upload(c);
    multiply(device(), device().upload(a), device().upload(b), result, shape, choose_tile(kind, shape));
    device().download(result, c);
    CHECK(c.back() == guard);
    c.pop_back();
    return c;
}

void check_random_product(MatmulShape shape, const DeviceInfo& kind, std::mt19937& random) {
    INFO(shape.m, " x ", shape.k, " x ", shape.n, " tuned for a ", to_string(kind.type));
    const Matrix a = random_floats(shape.m * shape.k, random);
    const Matrix b = random_floats(shape.k * shape.n, random);
    CHECK(product_error(a, b, product(a, b, shape, kind), shape) < 5e-7);
}

TEST_CASE("small products of every kind of shape agree with doubles" * doctest::test_suite("simulated")) {
    std::mt19937 random(1);
    for (const DeviceInfo& kind : device_kinds()) {
        if (kind.type == DeviceType::cpu && kind.vector_width == 16) continue;  // too slow on a simulator
        const MatmulTile square = choose_tile(kind, {1000, 1000, 1000});
        // One whole tile, and one that is nearly empty in each direction.
        const MatmulShape long_and_wide{square.height(), square.depth + std::size_t{1}, square.width() + 1};
        for (const MatmulShape shape : {long_and_wide, {33, 5, 9}, {300, 4, 4}, {259, 3, 3}, {9, 4100, 3}, {2, 0, 3}})
            check_random_product(shape, kind, random);
    }
}

TEST_CASE("products of random sizes agree with doubles") {
    std::mt19937 random(2);
    for (const DeviceInfo& kind : device_kinds()) {
        for (const MatmulShape most : {MatmulShape{280, 280, 280}, {3000, 17, 9}, {20, 20'000, 9}, {4, 4, 4}}) {
            for (int i = 0; i < 10; ++i)
                check_random_product({random() % most.m, random() % most.k, random() % most.n}, kind, random);
        }
        check_random_product({40, 9000, 50}, kind, random);
        check_random_product({40, 0, 50}, kind, random);
    }
}

TEST_CASE("a deep product of like terms keeps its digits, and repeats exactly") {
    const MatmulShape shape{9, 2'000'003, 3};
    const Matrix a(shape.m * shape.k, 0.1F);
    const Matrix b(shape.k * shape.n, 0.7F);
    for (const DeviceInfo& kind : device_kinds()) {
        const Matrix c = product(a, b, shape, kind);
        for (const float entry : c) CHECK(entry == doctest::Approx(double{0.1F} * 0.7F * 2'000'003).epsilon(1e-6));
        CHECK(c == product(a, b, shape, kind));
    }
}

TEST_CASE("an infinity stays in its own row of a product") {
    for (const MatmulShape shape : {MatmulShape{5, 3, 3}, {9, 5000, 3}, {40, 40, 40}}) {
        Matrix a(shape.m * shape.k, 1);
        a[shape.k] = INFINITY;
        Matrix expected(shape.m * shape.n, static_cast<float>(shape.k));
        std::fill_n(&expected[shape.n], shape.n, INFINITY);
        CHECK(product(a, Matrix(shape.k * shape.n, 1), shape, device().info()) == expected);
    }
}

TEST_CASE("matrices on the host are multiplied in pieces, and in place") {
    std::mt19937 random(3);
    for (const MatmulShape shape :
         {MatmulShape{piece_floats / 4 + 5, 4, 4}, {9, piece_floats / 9 + 5, 3}, {50, 50, 50}}) {
        const Matrix a = random_floats(shape.m * shape.k, random);
        const Matrix b = random_floats(shape.k * shape.n, random);
        Matrix c(shape.m * shape.n);
        multiply(device(), a, b, c, shape);
        CHECK(product_error(a, b, c, shape) < 5e-7);
        if (shape.k != shape.n) continue;
        Matrix moved = a;
        multiply(device(), moved, b, moved, shape);
        CHECK(std::ranges::equal(moved, c));
    }
}

TEST_CASE("matrices that are too small for their shape are refused") {
    Matrix six(6);
    CHECK_THROWS_WITH_AS(multiply(device(), six, six, six, {3, 2, 3}), doctest::Contains("3 x 2 x 3"), Error);
}

}  // namespace
}  // namespace ibl::test
