#include <cmath>
#include <limits>

#include <doctest/doctest.h>

#include "support/image_bytes.hpp"
#include "support/paths.hpp"

namespace ibl::test {
namespace {

using namespace std::string_literals;

/// Under the exponent 136 a mantissa is its own value.
std::string grey_pixels(std::initializer_list<char> values) {
    std::string bytes;
    for (const char value : values) bytes += {value, value, value, '\x88'};
    return bytes;
}

Decoded decode_picture(const std::string& resolution, const std::string& pixels, const std::string& variables = "") {
    return decode_bytes("#?RADIANCE\n" + variables + "\n" + resolution + "\n" + pixels);
}

std::vector<float> reds(const Decoded& decoded) {
    std::vector<float> values;
    for (std::size_t i = 0; i < decoded.image.pixel_count(); ++i) values.push_back(decoded.image.color(i).r);
    return values;
}

std::string written_as_radiance(const Image& image) {
    const ScratchFolder folder;
    write_image(folder / "a.hdr", image, Precision::full, ignore_warning);
    return read_file(folder / "a.hdr");
}

}  // namespace

TEST_CASE("Radiance is read in all eight orientations") {
    const std::map<std::string, std::vector<float>> pictures{
        {"-Y 2 +X 3", {2, 3, 4, 5, 6, 7}}, {"-Y 2 -X 3", {4, 3, 2, 7, 6, 5}}, {"+Y 2 +X 3", {5, 6, 7, 2, 3, 4}},
        {"+Y 2 -X 3", {7, 6, 5, 4, 3, 2}}, {"+X 3 -Y 2", {2, 4, 6, 3, 5, 7}}, {"+X 3 +Y 2", {3, 5, 7, 2, 4, 6}},
        {"-X 3 -Y 2", {6, 4, 2, 7, 5, 3}}, {"-X 3 +Y 2", {7, 5, 3, 6, 4, 2}}};
    for (const auto& [resolution, picture] : pictures) {
        const Decoded decoded = decode_picture(resolution, grey_pixels({2, 3, 4, 5, 6, 7}));
        CHECK(decoded.image.width == 3);
        CHECK(reds(decoded) == picture);
    }
}

TEST_CASE("Radiance runs are undone, new and old") {
    const Decoded recent = decode_picture("-Y 1 +X 8", "\2\2\0\10\x85\4\3\5\6\7\x88\0\x88\1\x88\x89"s);
    CHECK(reds(recent) == std::vector<float>{8, 8, 8, 8, 8, 10, 12, 14});
    CHECK(recent.image.color(7) == Color(14, 0, 2));

    std::vector<float> row(1 + 3 + 256, 5);
    row.push_back(6);
    CHECK(reds(decode_picture("-Y 1 +X 261", grey_pixels({5}) + "\1\1\1\3\1\1\1\1" + grey_pixels({6}))) == row);
}

TEST_CASE("Radiance runs that leave their scanline are refused") {
    CHECK(decode_picture("-Y 1 +X 8", "\2\2\0\10\x89\4"s).refused_as("a run"));
    CHECK(decode_picture("-Y 1 +X 8", "\2\2\0\10\0\0"s).refused_as("a run"));
    CHECK(decode_picture("-Y 1 +X 8", "\2\2\0\11"s).refused_as("wrong length"));
    CHECK(decode_picture("-Y 1 +X 2", "\1\1\1\2").refused_as("a run"));
    CHECK(decode_picture("-Y 1 +X 2", grey_pixels({5}) + "\1\1\1\2").refused_as("a run"));
}

TEST_CASE("a bad Radiance header is refused") {
    CHECK(decode_picture("-Y 1 +Y 1", "").refused_as("resolution"));
    CHECK(decode_picture("-Y 1 +X", "").refused_as("resolution"));
    CHECK(decode_picture("-Y 1000000 +X 2000000", "").refused_as("limits"));
    CHECK(decode_picture("-Y 16384 +X 32768", grey_pixels({5})).refused_as("cannot hold"));
    CHECK(decode_picture("-Y 1 +X 1", grey_pixels({5}), "FORMAT=ascii\n").refused_as("ascii"));
}

TEST_CASE("a Radiance EXPOSURE is reported and not applied") {
    const Decoded decoded = decode_bytes("#?RGBE\r\nEXPOSURE=2\r\nEXPOSURE= 4\r\n\r\n-Y 1 +X 1\r\n" + grey_pixels({5}));
    CHECK(reds(decoded) == std::vector<float>{5});
    CHECK(decoded.warnings == std::vector{"map: its EXPOSURE=8 is not applied"s});
    CHECK(decode_picture("-Y 1 +X 1", grey_pixels({5}), "EXPOSURE=1.000\n").warnings.empty());
}

TEST_CASE("Radiance XYZE and PRIMARIES are converted to Rec. 709") {
    const auto with = [](const char* variable) { return decode_picture("-Y 1 +X 1", "\0\1\0\x88"s, variable); };
    // The matrices are those of IEC 61966-2-1 and ITU-R BT.2407.
    CHECK(with("FORMAT=32-bit_rle_xyze\n").rgb().at(0) == doctest::Approx(-1.5372).epsilon(1e-3));
    const Decoded rec2020 = with("PRIMARIES= .708 .292 .170 .797 .131 .046 .3127 .3290\n");
    CHECK(rec2020.rgb().at(0) == doctest::Approx(-0.5876).epsilon(1e-4));
    CHECK(with("PRIMARIES=.64 .33 .3 .6 .15 .06 .313 .329\n").rgb() == std::vector<float>{0, 1, 0});

    const Decoded unset = with("PRIMARIES=0 0 0 0 0 0 0 0\n");
    CHECK(unset.rgb() == std::vector<float>{0, 1, 0});
    CHECK(unset.warnings.empty());
    CHECK(with("PRIMARIES=.3 .3 .3 .3 .3 .3 .3 .3\n").warnings.size() == 1);
    CHECK(with("PRIMARIES=unknown\n").warnings.size() == 1);
}

TEST_CASE("Radiance is written to the nearest value that it can hold") {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const Image image{
        .width = 3, .height = 1, .rgb = {200.4F, 100.6F, -1, 255.6F, 3.1F, std::nanf(""), infinity, 0, 0}};
    CHECK(written_as_radiance(image).ends_with("-Y 1 +X 3\n\xc8\x65\0\x88\x80\2\0\x89\xff\0\0\xff"s));
}

TEST_CASE("Radiance rows of long runs and long stretches without one survive writing") {
    Image image{.width = 700, .height = 300};
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        image.rgb.insert(image.rgb.end(),
                         {255.0F, static_cast<float>(i % 251), static_cast<float>(i * i / 9000 % 256)});
    }
    const std::string file = written_as_radiance(image);
    CHECK(file.size() < 3 * image.pixel_count());
    CHECK((decode_bytes(file).image.rgb == image.rgb));
}

}  // namespace ibl::test
