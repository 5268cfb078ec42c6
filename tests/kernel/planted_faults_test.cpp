#include <doctest/doctest.h>

#include "support/probe.hpp"

namespace ibl::test {
namespace {

// Only for tests/oclgrind, which must report both faults, or its silence on the real kernels would prove nothing.
TEST_CASE("a kernel that lacks a barrier and reads past its buffer" * doctest::test_suite("faulty") * doctest::skip()) {
    const Program faulty{R"(
kernel void swap(global float* values) {
    local float pair[2];
    const uint item = get_local_id(0);
    pair[item] = values[item + 1];
    values[item] = pair[1 - item];
})"};
    REQUIRE(device().info().platform == "Oclgrind");
    device().launch(device().kernel(faulty, "swap"), 2, 2, {device().allocate_zeros(2 * sizeof(float))});
    device().finish();
}

}  // namespace
}  // namespace ibl::test
