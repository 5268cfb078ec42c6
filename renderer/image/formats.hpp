#pragma once

#include <cstddef>
#include <string>

#include "core/files.hpp"
#include "image/image_file.hpp"
#include "image/image_source.hpp"
#include "image/stored_image.hpp"

// The reader and the writer of each format. Readers start at the first byte and throw InputError.
namespace ibl {

/// `read_image` for bytes that need not be a file of their own.
Image decode_image(ImageSource& source, ImageContent content);

/// `read_image`, but in the file's own primaries.
StoredImage read_stored(const std::filesystem::path& path, ImageContent content, const WarningSink& warn);

StoredImage read_exr(ImageSource& source, ImageContent content);
StoredImage read_radiance(ImageSource& source);
Image read_pfm(ImageSource& source);
Image read_png(ImageSource& source, ImageContent content);
Image read_jpeg(ImageSource& source, ImageContent content);

/// These walk through a whole file without decoding it, and fail if it is cut or damaged.
ImageClaim survey_png(ImageSource& source);
ImageClaim survey_jpeg(ImageSource& source);

/// These read the header alone.
std::int64_t count_exr_pixels(ImageSource& source);
std::int64_t count_radiance_pixels(ImageSource& source);
std::int64_t count_pfm_pixels(ImageSource& source);

/// Fails if an attribute does not fit in the file, and goes back to the first byte. OpenEXR may throw too.
void survey_exr(ImageSource& source);

/// Returns how many values were clamped to the largest half. The pixels are in `space` already.
std::size_t write_exr(AtomicFile& file, const Image& image, Precision precision, ColorSpace space = ColorSpace::rec709);
void write_radiance(AtomicFile& file, const Image& image, ColorSpace space = ColorSpace::rec709);
void write_pfm(AtomicFile& file, const Image& image);
std::string encode_png(const DisplayImage& image);
std::string encode_jpeg(const DisplayImage& image);

}  // namespace ibl
