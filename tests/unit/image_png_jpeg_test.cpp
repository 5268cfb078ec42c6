#include <doctest/doctest.h>
#include <zlib.h>

#include "support/image_bytes.hpp"

namespace ibl::test {
namespace {

using namespace std::string_literals;

constexpr double linear_of_128 = 0.2158605;  // ((128 / 255 + 0.055) / 1.055) ^ 2.4

std::string four_bytes(uLong n) {
    return {static_cast<char>(n >> 24), static_cast<char>(n >> 16), static_cast<char>(n >> 8), static_cast<char>(n)};
}

std::string png_chunk(const std::string& body) {
    return four_bytes(body.size() - 4) + body +
           four_bytes(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

enum PngKind : char { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

std::string one_pixel_png(char bits, PngKind kind, const std::string& pixel, const std::string& chunks = "",
                          uLong claimed_side = 1) {
    const std::string row = '\0' + pixel;
    std::string packed(64, '\0');
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(row.data()), row.size());
    const std::string header = four_bytes(claimed_side) + four_bytes(claimed_side) + std::string{bits, kind, 0, 0, 0};
    return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR" + header) + chunks + png_chunk("IDAT" + packed.substr(0, size)) +
           png_chunk("IEND");
}

DisplayImage plain_screen(int width, std::uint8_t alpha) {
    DisplayImage image{.width = width, .height = 1};
    for (int i = 0; i < width; ++i) image.rgba.insert(image.rgba.end(), {255, 128, 0, alpha});
    return image;
}

}  // namespace

TEST_CASE("every kind of PNG is made linear") {
    for (const std::string& file :
         {one_pixel_png(8, grey, "\x80"), one_pixel_png(16, grey, "\x80\x80"), one_pixel_png(8, rgb, "\1\x80\2"),
          one_pixel_png(8, grey_alpha, "\x80\1"), one_pixel_png(16, rgba, "ab\x80\x80ghij"),
          one_pixel_png(1, palette, "\x80", png_chunk("PLTEabc\1\x80\2"))}) {
        const Decoded decoded = decode_bytes(file, ImageContent::color);
        CHECK(decoded.rgb().at(1) == doctest::Approx(linear_of_128));
        CHECK(decoded.image.from_integers);
        CHECK(decoded.image.alpha.empty());
    }
    CHECK(decode_bytes(one_pixel_png(16, grey, "\0\1"s)).rgb().at(0) * 65535 * 12.92 == doctest::Approx(1));
}

TEST_CASE("a PNG's alpha is multiplied in when it is read") {
    const Decoded decoded = decode_bytes(one_pixel_png(8, rgba, "\xff\x80\xff\x33"));
    CHECK(decoded.image.opacity(0) == doctest::Approx(0.2));
    CHECK(decoded.rgb().at(1) == doctest::Approx(0.2 * linear_of_128));
    CHECK(decode_bytes(one_pixel_png(8, rgb, "xyz", png_chunk("tRNS\0x\0y\0z"s))).image.opacity(0) == 0);
}

TEST_CASE("a PNG or JPEG that is damaged or claims too much is refused") {
    std::string png = one_pixel_png(8, grey, "a");
    png[43] ^= 1;
    CHECK(decode_bytes(png).refused_as("checksum"));
    CHECK(decode_bytes(one_pixel_png(8, grey, "a", "", 20000)).refused_as("cannot hold"));
    CHECK(decode_bytes(one_pixel_png(8, grey, "a", "", 0xffffffff)).refused_as("limits"));

    std::string jpeg = encode_image(plain_screen(8, 255), ImageFormat::jpeg);
    jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\x40\0\x40\0"s);
    CHECK(decode_bytes(jpeg).refused_as("cannot hold the 16384 x 16384"));
}

TEST_CASE("the end of a JPEG's thumbnail is not the end of the file") {
    std::string jpeg = encode_image(plain_screen(64, 255), ImageFormat::jpeg);
    jpeg.insert(2, "\xff\xe1\0\6\xff\xd8\xff\xd9"s);
    CHECK(decode_bytes(jpeg + "trailing bytes").image.width == 64);
    CHECK(decode_bytes(jpeg.substr(0, jpeg.size() - 5)).refused_as("cut short"));
}

TEST_CASE("a PNG is marked as sRGB, and has alpha only if it needs it") {
    for (const std::uint8_t alpha : {std::uint8_t{255}, std::uint8_t{254}}) {
        const std::string file = encode_image(plain_screen(5, alpha), ImageFormat::png);
        CHECK(file[25] == (alpha == 255 ? rgb : rgba));
        CHECK(file.substr(33).starts_with(png_chunk("sRGB\0"s)));
        CHECK(decode_bytes(file).rgb().at(13) == doctest::Approx(linear_of_128 * alpha / 255));
    }
}

TEST_CASE("a JPEG keeps its colours and ignores alpha") {
    const Decoded decoded = decode_bytes(encode_image(plain_screen(5, 0), ImageFormat::jpeg));
    CHECK(decoded.rgb().at(12) == doctest::Approx(1).epsilon(0.01));
    CHECK(decoded.rgb().at(13) == doctest::Approx(linear_of_128).epsilon(0.01));
    CHECK_THROWS_AS(encode_image(plain_screen(65536, 0), ImageFormat::jpeg), Error);
}

}  // namespace ibl::test
