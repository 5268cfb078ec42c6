#include "job/selftest/selftest.hpp"

#include <cmath>

#include <doctest/doctest.h>

#include "support/probe.hpp"

namespace ibl::test {
namespace {

/// The checks whose names start with `spoiled` must fail, and no others.
SelftestSink expect_failures_of(std::string_view spoiled, int& failures) {
    return [spoiled, &failures](const SelftestResult& result) {
        INFO(result.name);
        CHECK(result.passed() != result.name.starts_with(spoiled));
        if (!result.passed()) ++failures;
    };
}

TEST_CASE("the self-test catches one wrong element of a product") {
    for (const float fault : {0.01F, NAN}) {
        SelftestSubject subject = SelftestSubject::of(engine());
        subject.multiply = [fault, right = subject.multiply](auto a, auto b, std::span<float> c, MatmulShape shape) {
            right(a, b, c, shape);
            c.back() += fault;
        };
        int failures = 0;
        check_compute(subject, expect_failures_of("matmul", failures));
        CHECK(failures > 0);
    }
}

TEST_CASE("the self-test catches a wrong index or sum of a reduction") {
    for (const bool index : {true, false}) {
        SelftestSubject subject = SelftestSubject::of(engine());
        subject.reduce = [index, right = subject.reduce](const auto&... arguments) {
            Reduction result = right(arguments...);
            result.min_index += index ? 1 : 0;
            result.sum += index ? 0 : 0.1;
            return result;
        };
        int failures = 0;
        check_compute(subject, expect_failures_of("reduction", failures));
        CHECK(failures > 0);
    }
}

TEST_CASE("the self-test catches renders that are 3 % too dark") {
    SelftestSubject subject = SelftestSubject::of(engine());
    subject.render = [right = subject.render](const auto&... arguments) {
        Image image = right(arguments...);
        for (float& value : image.rgb) value *= 0.97F;
        return image;
    };
    int failures = 0;
    check_renders(subject, expect_failures_of("", failures));
    CHECK(failures > 0);
}

}  // namespace
}  // namespace ibl::test
