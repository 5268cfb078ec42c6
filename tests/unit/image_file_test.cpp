#include <random>

#include <doctest/doctest.h>

#include "support/image_bytes.hpp"
#include "support/paths.hpp"

namespace ibl::test {
namespace {

std::vector<std::string> file_of_each_format() {
    const ScratchFolder folder;
    std::vector<std::string> files;
    for (const char* name : {"a.exr", "a.hdr", "a.pfm"}) {
        write_image(folder / name, counting_image(9, 17), Precision::full, ignore_warning);
        files.push_back(read_file(folder / name));
    }
    DisplayImage screen{.width = 9, .height = 17};
    for (int i = 0; i < 4 * 9 * 17; ++i) screen.rgba.push_back(static_cast<std::uint8_t>(i * i));
    for (const auto format : {ImageFormat::png, ImageFormat::jpeg}) files.push_back(encode_image(screen, format));
    return files;
}

}  // namespace

TEST_CASE("the extension of an output picks its format, in any letter case") {
    CHECK(output_format("a.b/c.EXR") == ImageFormat::exr);
    CHECK(output_format("c.Hdr") == ImageFormat::radiance);
    CHECK(output_format("c.jpeg") == ImageFormat::jpeg);
    CHECK_THROWS_WITH_AS(output_format("c.tif"), doctest::Contains("c.tif"), InputError);
    CHECK_THROWS_AS(output_format("exr"), InputError);
}

TEST_CASE("an image is known by its first bytes, not by its name") {
    const ScratchFolder folder;
    for (const std::string& file : file_of_each_format()) {
        write_file(folder / u8"é map.hdr", file);
        CHECK(read_image(folder / u8"é map.hdr", ImageContent::color, ignore_warning).height == 17);
    }
}

TEST_CASE("a file that is no image is named for what it is") {
    CHECK(decode_bytes("").refused_as("empty"));
    CHECK(decode_bytes("\n <!DOCTYPE HTML><title>404</title>").refused_as("HTML"));
    CHECK(decode_bytes("version https://git-lfs.github.com/spec/v1\n").refused_as("Git LFS"));
    CHECK(decode_bytes("PK\3\4").refused_as("zip archive"));
    CHECK(decode_bytes("\x1f\x8b\x08").refused_as("gzip"));
    CHECK(decode_bytes({"II*\0", 4}).refused_as("TIFF"));
    CHECK(decode_bytes("RIFF1234WEBPVP8 ").refused_as("WebP"));
    CHECK(decode_bytes("a\33b").refused_as("\"a?b\""));
}

TEST_CASE("an image that is cut anywhere is refused") {
    for (const std::string& file : file_of_each_format()) {
        for (std::size_t size = 4; size < file.size(); ++size) {
            CAPTURE(file.substr(1, 3));
            CAPTURE(size);
            const Decoded cut = decode_bytes(file.substr(0, size));
            REQUIRE((cut.refused_as("cut short") || cut.refused_as("PFM header")));
        }
    }
}

TEST_CASE("a damaged image is refused by name or read whole") {
    std::mt19937 random(1);
    for (const std::string& file : file_of_each_format()) {
        for (int trial = 0; trial < 300; ++trial) {
            std::string damaged = file;
            damaged[random() % file.size()] ^= static_cast<char>(1U << random() % 8);
            const Decoded decoded = decode_bytes(damaged);
            const std::size_t pixels = decoded.image.pixel_count();
            REQUIRE((decoded.refused_as("") || (pixels > 0 && decoded.image.rgb.size() == 3 * pixels)));
        }
    }
}

TEST_CASE("a JPEG with too many Huffman codes is refused before it is decoded") {
    std::string file = encode_image({.width = 1, .height = 1, .rgba = {1, 2, 3, 255}}, ImageFormat::jpeg);
    const std::size_t counts = file.find("\xff\xc4") + 5;
    file[counts + 14] = file[counts + 15] = '\xff';
    CHECK(decode_bytes(file).refused_as("Huffman table"));
}

TEST_CASE("an image that cannot be encoded leaves the old file") {
    const ScratchFolder folder;
    write_file(folder / "out.exr", "old");
    Image image = counting_image(1, 1);
    image.layers.push_back({.name = "R", .channels = {"R"}, .values = {0.0F}});
    CHECK_THROWS_WITH_AS(write_image(folder / "out.exr", image, Precision::full, ignore_warning),
                         doctest::Contains("out.exr"), InputError);
    CHECK(read_file(folder / "out.exr") == "old");
}

}  // namespace ibl::test
