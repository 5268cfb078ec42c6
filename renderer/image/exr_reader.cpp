#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <mutex>
#include <thread>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMatrixAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtc/type_ptr.hpp>

#include "core/memory.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "image/exr_channels.hpp"
#include "image/exr_color_space.hpp"
#include "image/exr_stream.hpp"
#include "image/formats.hpp"
#include "image/map_metadata.hpp"
#include "image/primaries.hpp"

namespace ibl {
namespace {

using Imath::Box2i;

/// OpenEXR has one pool of threads for the process. A program that has sized it keeps its choice.
void start_threads() {
    static std::atomic<bool> is_running = false;
    if (is_running.exchange(true) || Imf::globalThreadCount() != 0) return;
    constexpr std::uint64_t room_for_a_thread = 128 << 20;  // its stack, and much to spare for the picture
    Imf::setGlobalThreadCount(static_cast<int>(
        std::min<std::uint64_t>(std::thread::hardware_concurrency(), memory_left() / room_for_a_thread)));
    // A forked child would wait for ever for threads that it does not have.
    static std::once_flag registered;
    std::call_once(
        registered, platform::call_before_fork, +[] {
            Imf::setGlobalThreadCount(0);
            is_running = false;
        });
}

std::int64_t width_of(const Box2i& box) { return std::int64_t{box.max.x} - box.min.x + 1; }
std::int64_t height_of(const Box2i& box) { return std::int64_t{box.max.y} - box.min.y + 1; }

std::vector<std::string> channel_names(const Imf::Header& header) {
    std::vector<std::string> names;
    for (auto i = header.channels().begin(); i != header.channels().end(); ++i) names.emplace_back(i.name());
    return names;
}

ExrColor choose_color(const Imf::MultiPartInputFile& file, const ImageSource& source) {
    std::vector<ExrPart> parts;
    bool has_deep_part = false;
    for (int i = 0; i < file.parts(); ++i) {
        const Imf::Header& header = file.header(i);
        const bool is_deep = header.hasType() && Imf::isDeepData(header.type());
        has_deep_part = has_deep_part || is_deep;
        parts.push_back({.name = header.hasName() ? header.name() : ""});
        if (!is_deep) parts.back().channels = channel_names(header);
    }
    const std::optional<ExrColor> color = find_color(parts);
    if (const std::vector<std::string> xyz{"X", "Y", "Z"}; !color && std::ranges::includes(parts[0].channels, xyz) &&
                                                           are_alike(exr_primaries(file, 0, source), xyz_primaries)) {
        return {.channels = xyz, .alpha = std::ranges::count(parts[0].channels, "A") > 0 ? "A" : ""};
    }
    if (!color && has_deep_part) source.fail("it is a deep EXR, with many samples in a pixel; flatten it first");
    if (!color) {
        source.fail(fmt::format("it has no R, G and B channels and no luminance, only: {}",
                                printable_ascii(fmt::to_string(fmt::join(parts[0].channels, ", ")))));
    }
    if (color->is_guess)
        source.warn(fmt::format("it has no main layer; \"{}\" is used", printable_ascii(color->layer)));
    return *color;
}

void check_part(const Imf::Header& header, const ImageSource& source) {
    if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE) {
        source.fail("it is a cube map; `exrenvmap -l` makes a latitude-longitude map of it");
    }
    source.check_size(width_of(header.dataWindow()), height_of(header.dataWindow()));
    if (header.hasTileDescription()) source.check_size(header.tileDescription().xSize, header.tileDescription().ySize);
}

/// A generous bound on how well each compression can do.
double fewest_bytes(const Imf::Header& header) {
    const auto pixels = static_cast<double>(width_of(header.dataWindow()) * height_of(header.dataWindow()));
    double bytes = 0;
    for (auto i = header.channels().begin(); i != header.channels().end(); ++i) {
        bytes += pixels * (i.channel().type == Imf::HALF ? 2 : 4) / i.channel().xSampling / i.channel().ySampling;
    }
    const Imf::Compression compression = header.compression();
    if (compression == Imf::NO_COMPRESSION) return bytes;
    return bytes / (compression == Imf::DWAA_COMPRESSION || compression == Imf::DWAB_COMPRESSION ? 200'000 : 2'000);
}

/// An EXR stores the pixels of its data window, which may be more or less than the picture, its display window.
struct Windows {
    Box2i data;
    Box2i picture;
    Box2i buffer;  ///< the picture, widened so that whole rows of data fit
    std::optional<Placement> placement{};

    int first_row() const { return std::max(data.min.y, picture.min.y); }
    int last_row() const { return std::min(data.max.y, picture.max.y); }
};

Windows find_windows(const Imf::Header& header, ImageContent content, const ImageSource& source) {
    const Box2i& data = header.dataWindow();
    const Box2i& display = header.displayWindow();
    if (content == ImageContent::as_stored && data != display && data.intersects(display)) {
        source.check_size(width_of(display), height_of(display));
        const Imath::V2i corner = data.min - display.min;
        return {data, data, data, Placement{corner.x, corner.y, display.size().x + 1, display.size().y + 1}};
    }
    if (data.size() == display.size()) return {data, data, data};
    if (!data.intersects(display)) source.fail("all its pixels lie outside its display window");
    source.warn(fmt::format("its {} x {} pixels are cropped or padded with black to its {} x {} display window",
                            width_of(data), height_of(data), width_of(display), height_of(display)));
    const Box2i buffer({std::min(data.min.x, display.min.x), display.min.y},
                       {std::max(data.max.x, display.max.x), display.max.y});
    return {data, display, buffer};
}

/// Calls `visit(values, channels, stride)` for each array of interleaved values that is to be read.
template <class Visit>
void for_each_array(Image& image, const ExrColor& color, const Visit& visit) {
    visit(image.rgb, color.channels, std::size_t{3});
    if (!color.alpha.empty()) visit(image.alpha, std::vector{color.alpha}, std::size_t{1});
    for (Layer& layer : image.layers) visit(layer.values, layer.channels, layer.channels.size());
}

void read_channels(Imf::MultiPartInputFile& file, const ExrColor& color, const Windows& windows, Image& image) {
    Imf::FrameBuffer slices;
    for_each_array(image, color, [&](BulkVector<float>& values, const auto& channels, std::size_t stride) {
        values.resize(stride * image.pixel_count());
        if (windows.data != windows.buffer) std::ranges::fill(values, 0.0F);
        for (std::size_t c = 0; c < channels.size(); ++c) {
            if (color.is_luminance_chroma && &values == &image.rgb && c > 0) break;
            slices.insert(channels[c],
                          Imf::Slice::Make(Imf::FLOAT, &values[c], windows.buffer, stride * sizeof(float)));
        }
    });
    Imf::InputPart part(file, color.part);
    part.setFrameBuffer(slices);
    part.readPixels(windows.first_row(), windows.last_row());
    if (color.channels.size() == 2) {
        for (std::size_t i = 2; i < image.rgb.size(); i += 3) image.rgb[i] = 0;
    }
    if (color.channels.size() == 1) {
        for (std::size_t i = 0; i < image.rgb.size(); i += 3) image.rgb[i + 1] = image.rgb[i + 2] = image.rgb[i];
    }
}

/// Only OpenEXR's half-float interface knows the filter that rebuilds subsampled chroma.
void read_luminance_chroma(ImageSource& source, const ExrColor& color, const Windows& windows, Image& image) {
    if (color.part != 0) source.fail("luminance and chroma can only be read from the first part of a file");
    source.seek(0);
    SourceStream stream(source);
    Imf::RgbaInputFile file(stream, color.layer);
    std::vector<Imf::Rgba> row(static_cast<std::size_t>(width_of(windows.data)));
    file.setFrameBuffer(row.data() - windows.data.min.x, 1, 0);
    for (int y = windows.first_row(); y <= windows.last_row(); ++y) {
        file.readPixels(y);
        const Imath::V2i start = Imath::V2i(windows.data.min.x, y) - windows.buffer.min;
        float* rgb = image.rgb.data() + 3 * (std::int64_t{start.y} * image.width + start.x);
        for (const Imf::Rgba& pixel : row) rgb = std::ranges::copy(std::array{pixel.r, pixel.g, pixel.b}, rgb).out;
    }
}

void crop_to_picture(const ExrColor& color, const Windows& windows, Image& image) {
    const auto wide = static_cast<std::size_t>(image.width);
    const auto narrow = static_cast<std::size_t>(width_of(windows.picture));
    const auto margin = static_cast<std::size_t>(windows.picture.min.x - windows.buffer.min.x);
    image.width = static_cast<int>(narrow);
    for_each_array(image, color, [&](BulkVector<float>& values, const auto& /*channels*/, std::size_t stride) {
        for (std::size_t y = 0; y < static_cast<std::size_t>(image.height); ++y) {
            std::memmove(&values[y * narrow * stride], &values[(y * wide + margin) * stride],
                         narrow * stride * sizeof(float));
        }
        values.resize(stride * image.pixel_count());
    });
}

std::vector<Layer> find_layers(const Imf::Header& header, const ExrColor& color) {
    std::vector<std::string> names = channel_names(header);
    std::erase_if(names, [&](const std::string& name) {
        return header.channels()[name].xSampling != 1 || header.channels()[name].ySampling != 1;
    });
    std::vector<Layer> layers = group_other_channels(names, color);
    for (Layer& layer : layers) layer.needs_full_precision = header.channels()[layer.channels[0]].type != Imf::HALF;
    return layers;
}

std::map<std::string, std::string> text_attributes(const Imf::Header& header) {
    std::map<std::string, std::string> attributes;
    for (auto i = header.begin(); i != header.end(); ++i) {
        const auto* text = dynamic_cast<const Imf::StringAttribute*>(&i.attribute());
        if (text != nullptr) attributes[i.name()] = text->value();
    }
    attributes.erase("type");                // says how this file is laid out, and would be false of a copy
    attributes.erase(interop_id_attribute);  // likewise, once the pixels are converted
    return attributes;
}

std::map<std::string, glm::mat4> matrix_attributes(const Imf::Header& header) {
    std::map<std::string, glm::mat4> matrices;
    for (auto i = header.begin(); i != header.end(); ++i) {
        const auto* matrix = dynamic_cast<const Imf::M44fAttribute*>(&i.attribute());
        if (matrix != nullptr) matrices[i.name()] = glm::make_mat4(matrix->value().getValue());
    }
    return matrices;
}

StoredImage read_picture(ImageSource& source, ImageContent content) {
    SourceStream stream(source);
    Imf::MultiPartInputFile file(stream, Imf::globalThreadCount(), /*reconstructChunkOffsetTable=*/false);
    ExrColor color = choose_color(file, source);
    const Imf::Header& header = file.header(color.part);
    check_part(header, source);
    if (!file.partComplete(color.part)) source.fail("the file is cut short: the program that wrote it did not finish");

    const Windows windows = find_windows(header, content, source);
    Image image = source.make_image(width_of(windows.buffer), height_of(windows.buffer), fewest_bytes(header));
    const std::optional<glm::dmat3> conversion = conversion_to_rec709(exr_primaries(file, color.part, source), source);
    image.placement = windows.placement;
    if (content != ImageContent::color) {
        image.format_has_layers = true;
        image.layers = find_layers(header, color);
        image.attributes = text_attributes(header);
        image.matrices = matrix_attributes(header);
    } else {
        color.alpha.clear();
        if (header.find(made_map_attribute) != header.end()) image.attributes[made_map_attribute] = "";
    }
    read_channels(file, color, windows, image);
    if (color.is_luminance_chroma) read_luminance_chroma(source, color, windows, image);
    if (windows.buffer != windows.picture) crop_to_picture(color, windows, image);
    return {std::move(image), conversion};
}

/// Gives OpenEXR's exceptions the file's name.
template <class Read>
auto with_exr_faults_named(ImageSource& source, const Read& read) {
    start_threads();
    try {
        survey_exr(source);
        return read();
    } catch (const Iex::BaseExc& error) {
        if (tells_of_lack_of_memory(error.what())) throw std::bad_alloc();
        source.fail(fmt::format("the file is damaged or cut short: {}", error.what()));
    } catch (const std::logic_error& error) {
        source.fail(fmt::format("the file is damaged: {}", error.what()));
    }
}

}  // namespace

StoredImage read_exr(ImageSource& source, ImageContent content) {
    return with_exr_faults_named(source, [&] { return read_picture(source, content); });
}

std::int64_t count_exr_pixels(ImageSource& source) {
    return with_exr_faults_named(source, [&] {
        SourceStream stream(source);
        Imf::MultiPartInputFile file(stream, 0, /*reconstructChunkOffsetTable=*/false);
        const Imf::Header& header = file.header(choose_color(file, source).part);
        check_part(header, source);
        const Imath::Box2i picture = find_windows(header, ImageContent::everything, source).picture;
        source.check_claim({width_of(picture), height_of(picture), fewest_bytes(header)});
        return std::int64_t{width_of(picture)} * height_of(picture);
    });
}

}  // namespace ibl
