// OpenEXR makes the files that are read here. Those that we write are read by tinyexr too, as many engines do.

#include <bit>
#include <cstring>
#include <limits>
#include <random>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>
#include <doctest/doctest.h>
#include <tinyexr.h>
#include <glm/glm.hpp>

#include "support/image_bytes.hpp"
#include "support/paths.hpp"

namespace ibl::test {
namespace {

using Names = std::vector<std::string>;

Imf::Header exr_part(const Names& channels, const std::string& name = "", const Imath::Box2i& data = {{0, 0}, {1, 1}}) {
    Imf::Header header(Imath::Box2i({0, 0}, {1, 1}), data);
    for (const std::string& channel : channels) header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
    if (!name.empty()) header.setName(name);
    header.setType(Imf::SCANLINEIMAGE);
    return header;
}

/// A value is 100 times its part, plus 10 times its channel in alphabetical order, plus its pixel, all from 1.
void write_part(Imf::MultiPartOutputFile& file, int part) {
    const Imf::Header& header = file.header(part);
    const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1);
    std::vector<std::vector<float>> planes;
    Imf::FrameBuffer slices;
    for (auto i = header.channels().begin(); i != header.channels().end(); ++i) {
        std::vector<float>& plane = planes.emplace_back();
        const int base = 100 * (part + 1) + 10 * static_cast<int>(planes.size());
        for (int pixel = 1; pixel <= size.x * size.y; ++pixel) plane.push_back(static_cast<float>(base + pixel));
        slices.insert(i.name(), Imf::Slice::Make(Imf::FLOAT, plane.data(), header.dataWindow()));
    }
    if (header.type() == Imf::TILEDIMAGE) {
        Imf::TiledOutputPart tiles(file, part);
        tiles.setFrameBuffer(slices);
        tiles.writeTiles(0, tiles.numXTiles() - 1, 0, tiles.numYTiles() - 1);
    } else if (header.type() == Imf::SCANLINEIMAGE) {
        Imf::OutputPart rows(file, part);
        rows.setFrameBuffer(slices);
        rows.writePixels(size.y);
    }
}

std::string exr_bytes(const std::vector<Imf::Header>& parts) {
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, parts.data(), static_cast<int>(parts.size()));
        for (int part = 0; part < file.parts(); ++part) write_part(file, part);
    }
    return stream.str();
}

Decoded decode_parts(const std::vector<Imf::Header>& parts) { return decode_bytes(exr_bytes(parts)); }

Color first_pixel(const std::vector<Imf::Header>& parts) {
    const std::vector<float> rgb = decode_parts(parts).rgb();
    return {rgb.at(0), rgb.at(1), rgb.at(2)};
}

std::vector<float> greys(std::initializer_list<float> values) {
    std::vector<float> rgb;
    for (const float value : values) rgb.insert(rgb.end(), 3, value);
    return rgb;
}

}  // namespace

TEST_CASE("EXR is read in every compression, in either order of rows, and in tiles") {
    Imf::Header header = exr_part({"Y"});
    for (int compression = 0; compression <= Imf::DWAB_COMPRESSION; ++compression) {
        header.compression() = static_cast<Imf::Compression>(compression);
        header.lineOrder() = compression % 2 == 0 ? Imf::DECREASING_Y : Imf::INCREASING_Y;
        CHECK(decode_parts({header}).rgb() == greys({111, 112, 113, 114}));
    }
    header.setName("sky");
    header.setType(Imf::TILEDIMAGE);
    header.setTileDescription(Imf::TileDescription(1, 1));
    CHECK(decode_parts({exr_part({"Z"}, "depth"), header}).rgb() == greys({211, 212, 213, 214}));
}

TEST_CASE("an EXR's colour is found among its layers and parts") {
    CHECK(first_pixel({exr_part({"b", "g", "r"})}) == Color(131, 121, 111));
    CHECK(first_pixel({exr_part({"Y", "albedo.B", "albedo.G", "albedo.R"})}) == Color(111));
    CHECK(first_pixel({exr_part({"height"})}) == Color(111));
    CHECK(first_pixel({exr_part({"V.AO.B", "V.AO.G", "V.AO.R", "V.Combined.B", "V.Combined.G", "V.Combined.R"})}) ==
          Color(161, 151, 141));
    CHECK(first_pixel({exr_part({"B", "G", "R"}, "albedo"), exr_part({"B", "G", "R"}, "rgba")}) ==
          Color(231, 221, 211));

    const Decoded guessed = decode_parts({exr_part({"N.X", "N.Y", "N.Z", "sky.blue", "sky.green", "sky.red"})});
    CHECK(guessed.rgb().at(0) == 161);
    CHECK(guessed.warnings.size() == 1);
    CHECK(decode_parts({exr_part({"u", "v"})}).refused_as("only: u, v"));
}

TEST_CASE("an EXR's picture is its display window") {
    const auto with_data = [](const Imath::Box2i& data) { return decode_parts({exr_part({"Y"}, "", data)}); };
    CHECK(with_data({{-70, 50}, {-69, 51}}).rgb() == greys({111, 112, 113, 114}));
    CHECK(with_data({{1, 1}, {1, 1}}).rgb() == greys({0, 0, 0, 111}));
    CHECK(with_data({{-1, -1}, {2, 2}}).rgb() == greys({116, 117, 120, 121}));
    CHECK(with_data({{-2, 1}, {0, 3}}).rgb() == greys({0, 0, 113, 0}));
    CHECK(with_data({{1, 1}, {1, 1}}).warnings.size() == 1);
    CHECK(with_data({{5, 5}, {5, 5}}).refused_as("outside"));
}

TEST_CASE("EXR luminance and chroma become RGB") {
    const Imath::Box2i window({-4, 2}, {3, 5});
    Imf::StdOSStream stream;
    {
        const Imf::Rgba orange(2, 1, 0.5F, 0.25F);
        Imf::RgbaOutputFile file(stream, Imf::Header(window, window), Imf::WRITE_YCA);
        file.setFrameBuffer(&orange, 0, 0);
        file.writePixels(4);
    }
    const Decoded decoded = decode_bytes(stream.str());
    REQUIRE(decoded.image.pixel_count() == 32);
    for (std::size_t i = 0; i < 96; ++i)
        CHECK(decoded.image.rgb[i] == doctest::Approx(2.0 / (1 << i % 3)).epsilon(0.02));
    CHECK(decoded.image.opacity(31) == 0.25F);
    CHECK(decoded.image.layers.empty());
}

TEST_CASE("deep, cube-map and oversized EXRs are refused") {
    Imf::Header deep = exr_part({"A", "B", "G", "R", "Z"}, "deep");
    deep.setType(Imf::DEEPSCANLINE);
    deep.compression() = Imf::ZIPS_COMPRESSION;
    CHECK(decode_parts({deep}).refused_as("deep"));

    Imf::Header cube = exr_part({"Y"});
    Imf::addEnvmap(cube, Imf::ENVMAP_CUBE);
    CHECK(decode_parts({cube}).refused_as("cube map"));

    const auto with_width = [](std::int32_t width) {
        Imf::Header header = exr_part({"Y"});
        header.compression() = Imf::NO_COMPRESSION;
        std::string file = exr_bytes({header});
        const std::int32_t last_x = width - 1;
        std::memcpy(&file[file.find("box2i") + 18], &last_x, sizeof last_x);
        return decode_bytes(file);
    };
    CHECK(with_width(60000).refused_as("cannot hold"));
    CHECK(with_width(70000).refused_as("limits"));
}

TEST_CASE("an EXR attribute that claims more than the file has is refused by name") {
    Imf::Header header = exr_part({"Y"}, "second");
    Imf::addOwner(header, "nobody");
    std::string file = exr_bytes({exr_part({"Y"}, "first"), header});
    const std::int32_t size = 2'000'000'000;
    std::memcpy(&file[file.find("nobody") - sizeof size], &size, sizeof size);
    CHECK(decode_bytes(file).refused_as(R"(attribute "owner" claims 2000000000 bytes)"));
}

TEST_CASE("EXR chromaticities convert the picture and its colour layers, and a map's hash is of what is stored") {
    Imf::Header header = exr_part({"B", "G", "N.B", "N.G", "N.R", "R", "albedo.B", "albedo.G", "albedo.R", "group0.A",
                                   "group0.B", "group0.G", "group0.R", "variance.B", "variance.G", "variance.R"});
    const ScratchFolder folder;
    write_file(folder / "plain.exr", exr_bytes({header}));
    Imf::addChromaticities(header, {{0.713F, 0.293F}, {0.165F, 0.830F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}});
    write_file(folder / "acescg.exr", exr_bytes({header}));
    const Image image = read_image(folder / "acescg.exr", ImageContent::everything, ignore_warning);

    // The published matrix from ACEScg to linear sRGB, with Bradford adaptation, a row at a time.
    const glm::mat3 rows(1.70505, -0.62179, -0.08326, -0.13026, 1.14080, -0.01055, -0.02400, -0.12897, 1.15297);
    const auto second_pixel = [&](const char* name) {
        const Layer& layer = *image.find_layer(name);
        const std::size_t start = layer.channels.size();
        return Color(layer.values[start], layer.values[start + 1], layer.values[start + 2]);
    };
    CHECK(glm::distance(image.color(1), Color(162, 122, 112) * rows) < 0.01);
    CHECK(glm::distance(second_pixel("albedo"), Color(192, 182, 172) * rows) < 0.01);
    CHECK(glm::distance(second_pixel("group0"), Color(232, 222, 212) * rows) < 0.01);
    CHECK(image.find_layer("group0")->values[7] == 202);
    CHECK(second_pixel("N") == Color(152, 142, 132));
    const float deviation = glm::dot(glm::abs(rows[0]), glm::sqrt(Color(262, 252, 242)));
    CHECK(second_pixel("variance").r == doctest::Approx(deviation * deviation).epsilon(1e-4));

    // As version 1.0.0 records them.
    CHECK(read_map_image(folder / "plain.exr", ignore_warning).hash == "8c0f4eb2f63868f9");
    const MapImage map = read_map_image(folder / "acescg.exr", ignore_warning);
    CHECK(map.hash == "4d6677e03ba0d9bd");
    CHECK((map.texels.rgb == image.rgb));
}

TEST_CASE("a written EXR keeps its pixels, layers and attributes") {
    Image image = counting_image(5, 37);
    image.layers.push_back({.name = "Z", .channels = {"Z"}, .values = BulkVector<float>(image.pixel_count(), 1e10F)});
    image.layers.push_back({.name = "albedo", .channels = {"albedo.R", "albedo.G", "albedo.B"}, .values = image.rgb});
    image.attributes = {{"empty", ""}, {std::string(40, 'n'), "two\nlines"}};
    const ScratchFolder folder;
    write_image(folder / "a.exr", image, Precision::full, ignore_warning);

    const std::string file = read_file(folder / "a.exr");
    const Image read = decode_bytes(file).image;
    CHECK((read.rgb == image.rgb));
    CHECK((read.alpha == BulkVector<float>(image.pixel_count(), 1.0F)));
    CHECK((read.attributes == image.attributes));
    CHECK(file.find("chromaticities") != std::string::npos);
    REQUIRE(read.layers.size() == 2);
    for (std::size_t i = 0; i < 2; ++i) {
        CHECK(read.layers[i].name == image.layers[i].name);
        CHECK(read.layers[i].channels == image.layers[i].channels);
        CHECK((read.layers[i].values == image.layers[i].values));
    }
    const Image color_only = decode_bytes(file, ImageContent::color).image;
    CHECK((color_only.alpha.empty() && color_only.layers.empty()));
}

TEST_CASE("tinyexr reads a written EXR, whether its blocks shrink or not") {
    Image image = counting_image(64, 37);
    std::mt19937 bits;
    for (std::size_t i = 0; i < std::size_t{3} * 64 * 16; ++i)
        image.rgb[i] = std::bit_cast<float>(std::uint32_t(bits()) & ~(1U << 23));
    const ScratchFolder folder;
    write_image(folder / "a.exr", image, Precision::full, ignore_warning);
    float* values = nullptr;
    int width = 0;
    int height = 0;
    REQUIRE(LoadEXR(&values, &width, &height, (folder / "a.exr").string().c_str(), nullptr) == TINYEXR_SUCCESS);
    const std::unique_ptr<float, void (*)(void*)> owner(values, std::free);
    REQUIRE(std::pair(width, height) == std::pair(64, 37));
    BulkVector<float> rgb;
    for (std::size_t i = 0; i < image.pixel_count(); ++i) rgb.insert(rgb.end(), values + 4 * i, values + 4 * i + 3);
    CHECK((rgb == image.rgb));
}

TEST_CASE("a half EXR is clamped with one warning, but not in layers that need full precision") {
    Image image{.width = 2, .height = 1, .rgb = {1e6, -7e4, 65504, std::numeric_limits<float>::infinity(), 2051.5, 0}};
    image.layers.push_back({.name = "id", .channels = {"id"}, .values = {100001, 2049}, .needs_full_precision = true});
    const ScratchFolder folder;
    Names warnings;
    write_image(folder / "a.exr", image, Precision::half, [&](const std::string& text) { warnings.push_back(text); });
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].find("3 values") != std::string::npos);

    const Decoded decoded = decode_bytes(read_file(folder / "a.exr"));
    CHECK(decoded.rgb() == std::vector<float>{65504, -65504, 65504, 65504, 2052, 0});
    CHECK((decoded.image.layers.at(0).values == image.layers[0].values));
}

TEST_CASE("an image's placement is written as the data window, and read back") {
    Image image{.width = 3, .height = 37};  // three blocks of rows
    for (std::size_t i = 0; i < 3 * image.pixel_count(); ++i) image.rgb.push_back(static_cast<float>(i));
    const ScratchFolder folder;
    for (const Placement place : {Placement{5, 21, 40, 90}, Placement{-1, -19, 1, 2}, Placement{1, 0, 3, 37}}) {
        image.placement = place;
        write_image(folder / "a.exr", image, Precision::full, ignore_warning);
        Imf::StdISStream stream;
        stream.str(read_file(folder / "a.exr"));
        const Imf::RgbaInputFile file(stream);
        CHECK((file.dataWindow() == Imath::Box2i({place.x, place.y}, {place.x + 2, place.y + 36})));
        CHECK((file.displayWindow() == Imath::Box2i({0, 0}, {place.whole_width - 1, place.whole_height - 1})));

        const Image read = read_image(folder / "a.exr", ImageContent::as_stored, ignore_warning);
        CHECK((read.placement == place));
        CHECK((read.rgb == image.rgb));
    }
}

}  // namespace ibl::test
