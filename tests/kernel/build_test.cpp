#include <algorithm>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "device/kernel_source.hpp"
#include "ibl/error.hpp"
#include "support/probe.hpp"

namespace ibl::test {
namespace {

TEST_CASE("a failed build shows its log, with the real file and line") {
    const std::string_view file = embedded_file("sampling/warp.cl");
    const auto line = 1 + std::ranges::count(file.substr(0, file.find("cosine_hemisphere(")), '\n');
    const Program broken{"#define cosine_hemisphere 1\n#include \"sampling/warp.cl\"\n", {{"LANES", 1}}};
    const std::string place = fmt::format("sampling/warp.cl:{}:", line);
    CHECK_THROWS_WITH_AS(device().kernel(broken, "none"), doctest::Contains(place.c_str()), DeviceError);
}

}  // namespace
}  // namespace ibl::test
