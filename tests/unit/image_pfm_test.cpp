#include <doctest/doctest.h>

#include "support/image_bytes.hpp"
#include "support/paths.hpp"

namespace ibl::test {

using namespace std::string_literals;

TEST_CASE("PFM is read in both byte orders, bottom row first") {
    const std::vector<float> two_over_one{2, 2, 2, 1, 1, 1};
    CHECK(decode_bytes("Pf\n1 2\n-1.0\n\0\0\x80\x3f\0\0\0\x40"s).rgb() == two_over_one);
    CHECK(decode_bytes("Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s).rgb() == two_over_one);
    CHECK(decode_bytes("Pf\r\n1 2\r\n1\r\n\x3f\x80\0\0\x40\0\0\0"s).rgb() == two_over_one);
    CHECK(decode_bytes("Pf 2 1 1 \x40\0\0\0\x3f\x80\0\0"s).rgb() == two_over_one);
    CHECK(decode_bytes("PF\n1 1\n4\n\x3f\x80\0\0\x40\0\0\0\xc0\0\0\0"s).rgb() == std::vector<float>{4, 8, -8});
}

TEST_CASE("a PFM pixel may start with the byte of a line feed") {
    CHECK(decode_bytes("Pf\n1 1\n-1\n\n\0\x80\x3f"s).rgb().at(0) == 1 + 10 * 0x1p-23F);
}

TEST_CASE("a bad PFM header is refused") {
    CHECK(decode_bytes("PF\n1 1\n0\n123456789012").refused_as("PFM header"));
    CHECK(decode_bytes("PF\n1 x\n1\n").refused_as("PFM header"));
    CHECK(decode_bytes("PF\n-1 1\n1\n").refused_as("-1 x 1"));
    CHECK(decode_bytes("PF\n65536 65536\n1\n").refused_as("limits"));
    CHECK(decode_bytes("PF\n32768 16384\n1\n").refused_as("cannot hold"));
}

TEST_CASE("PFM is written little-endian, bottom row first") {
    const ScratchFolder folder;
    write_image(folder / "a.pfm", {.width = 1, .height = 2, .rgb = {2, 0, 0, 0, 0, -2}}, Precision::full,
                ignore_warning);
    CHECK(read_file(folder / "a.pfm") ==
          "PF\n1 2\n-1.0\n" + std::string(11, 0) + "\xc0\0\0\0\x40"s + std::string(8, 0));
}

}  // namespace ibl::test
