#pragma once

#include <memory>
#include <new>
#include <string_view>

#include <libexif/exif-data.h>

namespace ibl {

using Exif = std::unique_ptr<ExifData, void (*)(ExifData*)>;

/// Never null: a damaged block has no entries.
inline Exif parse_exif(std::string_view block) {
    Exif data(exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()),
                                      static_cast<unsigned>(block.size())),
              exif_data_unref);
    if (!data) throw std::bad_alloc();
    return data;
}

}  // namespace ibl
