#include <limits>
#include <memory>

#include <zlib.h>

#include "ibl/error.hpp"
#include "image/formats.hpp"
#include "image/png_calls.hpp"

namespace ibl {
namespace {

template <class Value>
bool is_opaque(const BulkVector<Value>& rgba) {
    for (std::size_t i = 3; i < rgba.size(); i += 4) {
        if (rgba[i] != std::numeric_limits<Value>::max()) return false;
    }
    return true;
}

void append_png_bytes(png_structp png, png_bytep bytes, std::size_t count) {
    try {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
        return;
    } catch (const std::bad_alloc&) {
        errno = ENOMEM;
    }
    png_error(png, "out of memory");
}

template <class Value>
std::string encode_png_values(const DisplayImage& image, const BulkVector<Value>& rgba) {
    const bool opaque = is_opaque(rgba);
    std::string file;
    PngCalls calls;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &calls, PngCalls::on_error, PngCalls::on_warning);
    png_infop info = png_create_info_struct(png);
    const auto destroy = [&](png_structp /*same*/) { png_destroy_write_struct(&png, &info); };
    const std::unique_ptr<png_struct, decltype(destroy)> owner(png, destroy);
    if (info == nullptr) throw std::bad_alloc();
    const bool is_whole = calls.complete(png, [&] {
        png_set_write_fn(png, &file, append_png_bytes, [](png_structp /*png*/) {});
        png_set_IHDR(png, info, image.width, image.height, 8 * sizeof(Value),
                     opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (image.is_srgb) png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
        // On a render's noise, trying other filters and searching for repeats cost much and gain nothing.
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
        png_set_compression_strategy(png, Z_RLE);
        png_write_info(png, info);
        png_set_swap(png);
        if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
        for (int y = 0; y < image.height; ++y)
            png_write_row(png, reinterpret_cast<png_const_bytep>(&rgba[std::size_t{4} * image.width * y]));
        png_write_end(png, nullptr);
    });
    if (!is_whole) throw Error(std::string(calls.message()));
    return file;
}

}  // namespace

std::string encode_png(const DisplayImage& image) {
    return image.deep_rgba.empty() ? encode_png_values(image, image.rgba) : encode_png_values(image, image.deep_rgba);
}

}  // namespace ibl
