#include "image/jpeg_color.hpp"

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>

#include <jpeglib.h>

#include "image/exif.hpp"

namespace ibl {
namespace {

struct JpegHeader {
    jpeg_decompress_struct decoder{};
    jpeg_error_mgr errors{};
    std::jmp_buf on_error{};
    JOCTET* profile = nullptr;
    unsigned profile_size = 0;
};

// NOLINTBEGIN(cert-err52-cpp): libjpeg is C, so no exception may pass through it, and its handler must not return.
[[noreturn]] void leave_libjpeg(j_common_ptr decoder) {
    std::longjmp(static_cast<JpegHeader*>(decoder->client_data)->on_error, 1);
}

void find_jpeg_profile(std::string_view bytes, JpegHeader& header) {
    header.decoder.err = jpeg_std_error(&header.errors);
    header.decoder.client_data = &header;
    header.errors.error_exit = leave_libjpeg;
    header.errors.output_message = [](j_common_ptr /*decoder*/) {};
    if (setjmp(header.on_error) != 0) return;
    jpeg_create_decompress(&header.decoder);
    jpeg_mem_src(&header.decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&header.decoder, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(&header.decoder, TRUE);
    jpeg_read_icc_profile(&header.decoder, &header.profile, &header.profile_size);
}
// NOLINTEND(cert-err52-cpp)

}  // namespace

std::string jpeg_icc_profile(std::string_view header) {
    JpegHeader found;
    find_jpeg_profile(header, found);
    jpeg_destroy_decompress(&found.decoder);
    const std::unique_ptr<void, void (*)(void*)> bytes(found.profile, std::free);
    return bytes ? std::string(static_cast<const char*>(bytes.get()), found.profile_size) : "";
}

bool exif_names_adobe_rgb(std::string_view segment) {
    const Exif data = parse_exif(segment);
    const ExifEntry* space = exif_content_get_entry(data->ifd[EXIF_IFD_EXIF], EXIF_TAG_COLOR_SPACE);
    if (space != nullptr && space->format == EXIF_FORMAT_SHORT && space->components == 1) {
        // 1 is sRGB. The standard has no 2, but some cameras write it.
        const ExifShort number = exif_get_short(space->data, exif_data_get_byte_order(data.get()));
        if (number == 1 || number == 2) return number == 2;
    }
    const ExifEntry* rule =
        exif_content_get_entry(data->ifd[EXIF_IFD_INTEROPERABILITY], EXIF_TAG_INTEROPERABILITY_INDEX);
    return rule != nullptr &&
           std::string_view(reinterpret_cast<const char*>(rule->data), rule->size).starts_with("R03");
}

}  // namespace ibl
