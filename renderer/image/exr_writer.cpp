// tinyexr encodes EXR files. Given a whole film it would need three more copies of it (planes, blocks and the file),
// so each block of rows is encoded as a small file of its own, on all cores, and the blocks are joined here.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <zlib.h>

#include "core/parallel.hpp"
#include "ibl/error.hpp"
#include "image/deflate.hpp"
#include "image/exr_color_space.hpp"
#include "image/formats.hpp"
#include "image/primaries.hpp"

namespace {

/// Stands in for zlib's `compress`, which tinyexr calls at a slow level.
int deflate_for_tinyexr(Bytef* packed, uLongf* packed_size, const Bytef* bytes, uLong size) {
    const std::size_t result = ibl::deflate_quickly({bytes, size}, {packed, *packed_size});
    *packed_size = result > 0 ? static_cast<uLongf>(result) : size;  // a block that does not shrink is stored as it is
    return Z_OK;
}

}  // namespace

#define TINYEXR_IMPLEMENTATION
#define TINYEXR_USE_MINIZ 0
#define TINYEXR_USE_PIZ 0
#define compress deflate_for_tinyexr
#include <tinyexr.h>
#undef compress

namespace ibl {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied to the file as they lie in memory");

constexpr int block_rows = 16;  // fixed by ZIP compression
constexpr float largest_half = 65504;

struct WrittenChannel {
    std::string name;
    const float* values;
    std::size_t stride;
    bool is_half;
};

/// In alphabetical order, which the format demands.
std::vector<WrittenChannel> list_channels(const Image& image, Precision precision) {
    static constexpr float opaque = 1;
    const bool half = precision == Precision::half;
    std::vector<WrittenChannel> channels{
        {"R", image.rgb.data(), 3, half},
        {"G", image.rgb.data() + 1, 3, half},
        {"B", image.rgb.data() + 2, 3, half},
        image.alpha.empty() ? WrittenChannel{"A", &opaque, 0, half} : WrittenChannel{"A", image.alpha.data(), 1, half}};
    for (const Layer& layer : image.layers) {
        const std::size_t count = layer.channels.size();
        for (std::size_t c = 0; c < count; ++c) {
            channels.push_back({layer.channels[c], &layer.values[c], count, half && !layer.needs_full_precision});
        }
    }
    std::ranges::sort(channels, {}, &WrittenChannel::name);
    const auto repeated = std::ranges::adjacent_find(channels, {}, &WrittenChannel::name);
    if (repeated != channels.end()) throw Error(fmt::format("two channels are named \"{}\"", repeated->name));
    return channels;
}

struct WrittenAttribute {
    std::string_view name;
    std::string_view type;
    std::span<const std::byte> value;
};

std::vector<WrittenAttribute> list_attributes(const Image& image, ColorSpace space, std::string_view interop_id) {
    std::vector<WrittenAttribute> attributes{
        {"chromaticities", "chromaticities", std::as_bytes(std::span(linear_space_of(space).second))},
        {interop_id_attribute, "string", std::as_bytes(std::span(interop_id))}};
    // GLM's columns lie in memory as Imath's rows do.
    for (const auto& [name, matrix] : image.matrices)
        attributes.push_back({name, "m44f", std::as_bytes(std::span(&matrix, 1))});
    for (const auto& [name, text] : image.attributes) {
        attributes.push_back({name, "string", std::as_bytes(std::span(text))});
    }
    return attributes;
}

/// Fills one of tinyexr's zeroed names.
void set_name(std::span<char> field, std::string_view name, EXRHeader& header) {
    constexpr std::size_t longest_short_name = 31;
    if (name.empty() || name.size() >= field.size()) {
        throw Error(fmt::format("the name \"{}\" must have 1 to {} bytes", name, field.size() - 1));
    }
    if (name.size() > longest_short_name) header.long_name = 1;
    std::ranges::copy(name, field.begin());
}

/// A whole file of one block. `planes` holds the values of one channel after another.
std::string encode_planes(std::span<float> planes, int width, int rows, std::span<const WrittenChannel> channels,
                          std::span<const WrittenAttribute> attributes) {
    EXRHeader header{};
    std::vector<EXRChannelInfo> names(channels.size());
    std::vector<int> given_types(channels.size(), TINYEXR_PIXELTYPE_FLOAT);
    std::vector<int> stored_types;
    std::vector<unsigned char*> starts;
    for (std::size_t c = 0; c < channels.size(); ++c) {
        set_name(names[c].name, channels[c].name, header);
        stored_types.push_back(channels[c].is_half ? TINYEXR_PIXELTYPE_HALF : TINYEXR_PIXELTYPE_FLOAT);
        starts.push_back(reinterpret_cast<unsigned char*>(&planes[c * planes.size() / channels.size()]));
    }
    std::vector<EXRAttribute> custom(attributes.size());
    for (std::size_t i = 0; i < attributes.size(); ++i) {
        set_name(custom[i].name, attributes[i].name, header);
        set_name(custom[i].type, attributes[i].type, header);
        custom[i].value = reinterpret_cast<unsigned char*>(const_cast<std::byte*>(attributes[i].value.data()));
        custom[i].size = static_cast<int>(attributes[i].value.size());
    }
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    header.num_channels = static_cast<int>(channels.size());
    header.channels = names.data();
    header.pixel_types = given_types.data();
    header.requested_pixel_types = stored_types.data();
    header.num_custom_attributes = static_cast<int>(custom.size());
    header.custom_attributes = custom.data();

    const EXRImage pixels{.images = starts.data(), .width = width, .height = rows, .num_channels = header.num_channels};
    unsigned char* bytes = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&pixels, &header, &bytes, nullptr);
    const std::unique_ptr<unsigned char, void (*)(void*)> owner(bytes, std::free);
    if (size == 0) throw Error("tinyexr could not encode the pixels");
    return {reinterpret_cast<const char*>(bytes), size};
}

/// Copies consecutive pixels of a channel. Returns how many had to be clamped.
std::size_t fill_plane(const WrittenChannel& channel, std::size_t first_pixel, std::span<float> plane) {
    for (std::size_t i = 0; i < plane.size(); ++i) plane[i] = channel.values[(first_pixel + i) * channel.stride];
    if (!channel.is_half) return 0;
    std::size_t clamped = 0;
    for (float& value : plane) {
        if (std::abs(value) > largest_half) {
            value = std::copysign(largest_half, value);
            ++clamped;
        }
    }
    return clamped;
}

/// Where the value of an attribute starts in a file; for the empty name, where the header ends.
std::size_t find_in_header(const std::string& file, std::string_view wanted) {
    std::size_t at = 8;  // after the magic number and the version
    while (file[at] != '\0') {
        const std::string_view name = &file[at];
        const std::size_t size_at = file.find('\0', at + name.size() + 1) + 1;  // after the name and the type
        std::uint32_t size = 0;
        std::memcpy(&size, &file[size_at], sizeof size);
        if (name == wanted) return size_at + sizeof size;
        at = size_at + sizeof size + size;
    }
    return at + 1;
}

void set_number(std::string& file, std::size_t at, std::int32_t number) {
    std::memcpy(&file[at], &number, sizeof number);
}

void set_window(std::string& header, std::string_view name, int x, int y, int width, int height) {
    const std::array<std::int32_t, 4> corners{x, y, x + width - 1, y + height - 1};
    std::memcpy(&header[find_in_header(header, name)], corners.data(), sizeof corners);
}

/// A file is a header, the offset of each block, and the blocks, each of which starts with the number of its row.
void join_blocks(std::vector<std::string>& small_files, const Image& image, AtomicFile& file) {
    std::string header = small_files[0].substr(0, find_in_header(small_files[0], ""));
    const Placement place = image.place();
    set_window(header, "dataWindow", place.x, place.y, image.width, image.height);
    set_window(header, "displayWindow", 0, 0, place.whole_width, place.whole_height);
    std::vector<std::string_view> blocks;
    std::vector<std::uint64_t> offsets;
    std::uint64_t offset = header.size() + small_files.size() * sizeof offset;
    for (std::string& small_file : small_files) {
        const std::size_t start = find_in_header(small_file, "") + sizeof offset;
        set_number(small_file, start, place.y + static_cast<std::int32_t>(blocks.size()) * block_rows);
        blocks.push_back(std::string_view(small_file).substr(start));
        offsets.push_back(offset);
        offset += blocks.back().size();
    }
    file.write(header);
    file.write(std::as_bytes(std::span(offsets)));
    for (const std::string_view block : blocks) file.write(block);
}

}  // namespace

std::size_t write_exr(AtomicFile& file, const Image& image, Precision precision, ColorSpace space) {
    const std::string interop_id = fmt::format("{}_scene", linear_space_of(space).first);
    if (image.pixel_count() == 0) throw Error("an EXR needs at least one pixel");
    const std::vector<WrittenChannel> channels = list_channels(image, precision);
    const auto width = static_cast<std::size_t>(image.width);
    std::vector<std::string> small_files(static_cast<std::size_t>((image.height + block_rows - 1) / block_rows));
    std::atomic<std::size_t> clamped = 0;
    parallel_for(static_cast<std::size_t>(image.height), block_rows, [&](std::size_t begin, std::size_t end) {
        const std::size_t pixels = (end - begin) * width;
        BulkVector<float> planes(pixels * channels.size());
        for (std::size_t c = 0; c < channels.size(); ++c) {
            clamped += fill_plane(channels[c], begin * width, std::span(planes).subspan(c * pixels, pixels));
        }
        small_files[begin / block_rows] =
            encode_planes(planes, image.width, static_cast<int>(end - begin), channels,
                          begin == 0 ? list_attributes(image, space, interop_id) : std::vector<WrittenAttribute>{});
    });
    join_blocks(small_files, image, file);
    return clamped;
}

}  // namespace ibl
