// OpenEXR writes the file. Its blocks of rows are packed here, on all cores, so that no copy of the film is made.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

#include <fmt/format.h>
#include <openexr.h>
#include <glm/gtc/packing.hpp>

#include "core/parallel.hpp"
#include "ibl/error.hpp"
#include "image/exr_color_space.hpp"
#include "image/exr_zip.hpp"
#include "image/formats.hpp"
#include "image/primaries.hpp"

namespace ibl {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied to the file as they lie in memory");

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

/// Returns where its values end. `clamped` counts those that a half cannot hold.
std::uint8_t* copy_channel_row(const WrittenChannel& channel, std::size_t row, std::size_t width, std::uint8_t* out,
                               std::size_t& clamped) {
    const float* values = channel.values + row * width * channel.stride;
    const auto put = [&](auto value) {
        std::memcpy(out, &value, sizeof value);
        out += sizeof value;
    };
    for (std::size_t x = 0; x < width; ++x) {
        const float value = values[x * channel.stride];
        if (channel.is_half) {
            clamped += std::abs(value) > largest_half ? 1 : 0;
            put(glm::packHalf1x16(std::clamp(value, -largest_half, largest_half)));
        } else {
            put(value);
        }
    }
    return out;
}

void check_exr_call(exr_result_t result) {
    if (result == EXR_ERR_OUT_OF_MEMORY || result == EXR_ERR_WRITE_IO) throw std::bad_alloc();  // it writes to memory
    if (result != EXR_ERR_SUCCESS) throw Error(exr_get_default_error_message(result));
}

void write_exr_header(exr_context_t exr, const Image& image, const std::vector<WrittenChannel>& channels,
                      ColorSpace space) {
    const auto allowed = [&](const std::string& name) {
        constexpr std::size_t longest_short_name = 31;
        constexpr std::size_t longest_name = 255;
        if (name.empty() || name.size() > longest_name)
            throw Error(fmt::format("the name \"{}\" must have 1 to {} bytes", name, longest_name));
        if (name.size() > longest_short_name) check_exr_call(exr_set_longname_support(exr, 1));
        return name.c_str();
    };
    const Placement place = image.place();
    const auto whole = std::bit_cast<exr_attr_box2i_t>(std::array{0, 0, place.whole_width - 1, place.whole_height - 1});
    const auto data = std::bit_cast<exr_attr_box2i_t>(
        std::array{place.x, place.y, place.x + image.width - 1, place.y + image.height - 1});
    const exr_attr_v2f_t centre{};
    int part = 0;
    check_exr_call(exr_add_part(exr, nullptr, EXR_STORAGE_SCANLINE, &part));
    check_exr_call(exr_initialize_required_attr(exr, part, &whole, &data, 1, &centre, 1, EXR_LINEORDER_INCREASING_Y,
                                                EXR_COMPRESSION_ZIP));
    for (const WrittenChannel& channel : channels) {
        check_exr_call(exr_add_channel(exr, part, allowed(channel.name),
                                       channel.is_half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC,
                                       1, 1));
    }
    const auto& [space_name, primaries] = linear_space_of(space);
    const auto chromaticities = std::bit_cast<exr_attr_chromaticities_t>(primaries);
    check_exr_call(exr_attr_set_chromaticities(exr, part, "chromaticities", &chromaticities));
    check_exr_call(exr_attr_set_string(exr, part, interop_id_attribute, fmt::format("{}_scene", space_name).c_str()));
    for (const auto& [name, matrix] : image.matrices) {
        const auto rows = std::bit_cast<exr_attr_m44f_t>(matrix);  // GLM's columns lie in memory as Imath's rows do
        check_exr_call(exr_attr_set_m44f(exr, part, allowed(name), &rows));
    }
    for (const auto& [name, text] : image.attributes)
        check_exr_call(exr_attr_set_string(exr, part, allowed(name), text.c_str()));
    check_exr_call(exr_write_header(exr));
}

/// What OpenEXR writes, by its place in the file: it fills in the table of blocks last.
using ExrWrites = std::map<std::uint64_t, std::string>;

std::int64_t keep_exr_write(exr_const_context_t /*exr*/, void* writes, const void* bytes, std::uint64_t size,
                            std::uint64_t place, exr_stream_error_func_ptr_t /*report*/) try {
    (*static_cast<ExrWrites*>(writes))[place].assign(static_cast<const char*>(bytes), size);
    return static_cast<std::int64_t>(size);
} catch (const std::bad_alloc&) {
    return -1;
}

}  // namespace

std::size_t write_exr(AtomicFile& file, const Image& image, Precision precision, ColorSpace space) {
    if (image.pixel_count() == 0) throw Error("an EXR needs at least one pixel");
    const std::vector<WrittenChannel> channels = list_channels(image, precision);
    ExrWrites writes;
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = &writes;
    settings.write_fn = keep_exr_write;
    settings.error_handler_fn = [](exr_const_context_t /*exr*/, exr_result_t /*code*/, const char* /*message*/) {};
    exr_context_t exr = nullptr;
    const std::unique_ptr<exr_context_t, decltype(&exr_finish)> owner(&exr, exr_finish);
    check_exr_call(exr_start_write(&exr, "memory", EXR_WRITE_FILE_DIRECTLY, &settings));
    write_exr_header(exr, image, channels, space);

    const auto width = static_cast<std::size_t>(image.width);
    std::size_t row_size = 0;
    for (const WrittenChannel& channel : channels) row_size += width * (channel.is_half ? 2 : 4);
    std::vector<std::vector<std::uint8_t>> blocks((image.height + exr_zip_rows - 1) / exr_zip_rows);
    std::atomic<std::size_t> clamped = 0;
    parallel_for(static_cast<std::size_t>(image.height), exr_zip_rows, [&](std::size_t begin, std::size_t end) {
        BulkVector<std::uint8_t> block((end - begin) * row_size);
        std::uint8_t* out = block.data();
        std::size_t clamped_here = 0;
        for (std::size_t row = begin; row < end; ++row) {
            for (const WrittenChannel& channel : channels)
                out = copy_channel_row(channel, row, width, out, clamped_here);
        }
        clamped += clamped_here;
        blocks[begin / exr_zip_rows] = zip_exr_block(block);
    });
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const std::vector<std::uint8_t> block = std::move(blocks[i]);
        const int y = image.place().y + static_cast<int>(i) * exr_zip_rows;
        check_exr_call(exr_write_scanline_chunk(exr, 0, y, block.data(), block.size()));
    }
    check_exr_call(exr_finish(&exr));
    for (const auto& [place, bytes] : writes) file.write(bytes);
    return clamped;
}

}  // namespace ibl
