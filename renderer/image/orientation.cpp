#include "image/orientation.hpp"

#include <string>
#include <utility>

#include "image/exif.hpp"

namespace ibl {

Orientation exif_orientation(std::string_view exif) {
    const std::string prefix("Exif\0\0", 6);
    const std::string block = (exif.starts_with(prefix) ? "" : prefix) + std::string(exif);
    const Exif data = parse_exif(block);
    // The first directory is the picture's; the second is its thumbnail's.
    const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->components != 1) return {};
    const ExifByteOrder order = exif_data_get_byte_order(data.get());
    if (entry->format == EXIF_FORMAT_SHORT) return {exif_get_short(entry->data, order)};
    if (entry->format == EXIF_FORMAT_LONG) return {exif_get_slong(entry->data, order)};
    return {};
}

void turn_upright(Image& image, Orientation orientation) {
    const auto width = static_cast<std::size_t>(image.width);
    const auto height = static_cast<std::size_t>(image.height);
    turn_upright(image.rgb, width, height, orientation);
    turn_upright(image.straight_rgb, width, height, orientation);
    turn_upright(image.alpha, width, height, orientation);
    if (orientation.swaps_sides()) std::swap(image.width, image.height);
}

}  // namespace ibl
