#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "compute/matmul.hpp"
#include "compute/reduction.hpp"
#include "ibl/reports.hpp"
#include "job/engine.hpp"

namespace ibl {

/// What a self-test puts to the proof. The self-test's own tests hand it one that errs.
struct SelftestSubject {
    using Floats = std::span<const float>;

    std::function<void(Floats a, Floats b, std::span<float> c, MatmulShape shape)> multiply;
    std::function<Reduction(const Expression& expression, std::size_t count, Floats a, Floats c)> reduce;
    std::function<Image(const Scene& scene, Image map, const KernelFormRequest& form)> render;

    static SelftestSubject of(Engine& engine, const WarningSink& warn = Observer().warn);
};

/// A result in the making.
struct SelftestCheck : SelftestResult {
    /// Raises `error` to the difference, in units of `scale`.
    void compare(double actual, double expected, double scale = 1);
    void require(bool condition);
};

/// Matrix products and reductions, against the host's doubles.
void check_compute(const SelftestSubject& subject, const SelftestSink& report);

/// Reads of a map, and renders whose results are known in closed form.
void check_renders(const SelftestSubject& subject, const SelftestSink& report);

}  // namespace ibl
