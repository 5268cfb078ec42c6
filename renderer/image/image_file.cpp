#include "image/image_file.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <new>
#include <utility>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/foreign_formats.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/formats.hpp"
#include "image/ktx2.hpp"
#include "image/primaries.hpp"
#include "image/tiff.hpp"

namespace ibl {
namespace {

/// What people pass by mistake, and how to know it.
struct Signature {
    std::size_t offset;
    std::string_view bytes;
    std::string_view meaning;
};

constexpr std::array other_signatures{
    Signature{0, "version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the file itself)"},
    Signature{0, "PK\3\4", "a zip archive (unpack it first)"},
    Signature{0, "\x1f\x8b", "compressed with gzip (unpack it first)"},
    Signature{0, "7z\xbc\xaf", "a 7-Zip archive (unpack it first)"},
    Signature{0, "Rar!", "a RAR archive (unpack it first)"},
    Signature{8, "WEBP", "a WebP image"},
    Signature{4, "ftyp", "an AVIF or HEIF image, or a video"},
    Signature{0, "GIF8", "a GIF image"},
    Signature{0, "DDS ", "a DDS texture"},
    Signature{1, "KTX 11", "a KTX 1 texture"},
    Signature{0, "\x86\x16\x87\x96", "a Babylon environment"},
    Signature{0, "8BPS", "a Photoshop document"},
};

std::string describe_other(std::string_view start) {
    if (start.empty()) return "empty";
    for (const auto& [offset, bytes, meaning] : other_signatures) {
        if (start.substr(std::min(offset, start.size())).starts_with(bytes)) return std::string(meaning);
    }
    const std::string text = lower_case(start);
    for (const std::string_view tag : {"<!doctype html", "<html", "<head", "<body", "<?xml"}) {
        if (text.find(tag) != std::string::npos) return "an HTML or XML page (perhaps a failed download)";
    }
    return fmt::format("of an unknown kind that starts with \"{}\"", printable_ascii(start.substr(0, 16)));
}

/// Encoders do not know where their bytes go, so their errors get the file's name here.
template <class Encode>
auto naming_errors(const std::filesystem::path& path, const Encode& encode) {
    try {
        return encode();
    } catch (const InputError&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw InputError(fmt::format("{}: cannot be written: {}", to_utf8(path), not_enough_memory("encoding it")));
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{}: cannot be written: {}", to_utf8(path), error.what()));
    }
}

StoredImage decode_stored(ImageSource& source, ImageContent content) {
    const std::string start(source.peek(512));
    try {
        if (start.starts_with("v/1\1")) return read_exr(source, content);
        if (start.starts_with("#?")) return read_radiance(source);
        if (start.starts_with("PF") || start.starts_with("Pf")) return {read_pfm(source)};
        if (start.starts_with("\x89PNG")) return {read_png(source, content)};
        if (start.starts_with("\xff\xd8\xff")) return {read_jpeg(source, content)};
        if (start.starts_with("\xabKTX 20")) return {read_ktx2(source)};
        if (tiff::is_tiff(start)) return tiff::read(source, content);
    } catch (const std::bad_alloc&) {
        source.fail(not_enough_memory("its pixels"));
    }
    source.fail(
        fmt::format("the file is {}, not an EXR, Radiance, PFM, TIFF, PNG, JPEG or KTX2 image", describe_other(start)));
}

}  // namespace

StoredImage read_stored(const std::filesystem::path& path, ImageContent content, const WarningSink& warn) {
    readable_size(path);  // explains a missing file or a folder, which the stream cannot
    refuse_foreign_format(path);
    std::ifstream stream(path, std::ios::binary);
    ImageSource source(stream, to_utf8(path), warn);
    return decode_stored(source, content);
}

ImageFormat output_format(const std::filesystem::path& path) {
    const std::string extension = lower_case(to_utf8(path.extension()));
    if (extension == ".exr") return ImageFormat::exr;
    if (extension == ".hdr") return ImageFormat::radiance;
    if (extension == ".pfm") return ImageFormat::pfm;
    if (extension == ".png") return ImageFormat::png;
    if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::jpeg;
    throw InputError(fmt::format("{}: the name of an image must end in .exr, .hdr, .pfm, .png or .jpg", to_utf8(path)));
}

Image decode_image(ImageSource& source, ImageContent content) { return in_rec709(decode_stored(source, content)); }

Image read_image(const std::filesystem::path& path, ImageContent content, const WarningSink& warn) {
    return in_rec709(read_stored(path, content, warn));
}

MapImage read_map_image(const std::filesystem::path& path, const WarningSink& warn) {
    StoredImage stored = read_stored(path, ImageContent::color, warn);
    std::string hash = map_hash(stored.image, stored.conversion);
    return {in_rec709(std::move(stored)), std::move(hash)};
}

void write_image(const std::filesystem::path& path, const Image& image, Precision precision, const WarningSink& warn,
                 ColorSpace space) {
    const ImageFormat format = output_format(path);
    std::size_t clamped = 0;
    naming_errors(path, [&] {
        if (!is_linear(format)) throw Error("PNG and JPEG hold screen values, not radiance");
        const bool converts = space != ColorSpace::rec709;
        const Image other = converts ? converted(image, conversion_from_rec709(space)) : Image();
        const Image& stored = converts ? other : image;
        AtomicFile file(path);
        if (format == ImageFormat::exr) clamped = write_exr(file, stored, precision, space);
        if (format == ImageFormat::radiance) write_radiance(file, stored, space);
        if (format == ImageFormat::pfm) write_pfm(file, stored);
        file.commit();
    });
    if (format == ImageFormat::pfm && space != ColorSpace::rec709)
        warn(
            fmt::format("{}: a PFM cannot name its colour space, so readers will take it for Rec. 709", to_utf8(path)));
    if (clamped > 0) {
        warn(fmt::format("{}: clamped {} value{} to the largest half, 65504", to_utf8(path), clamped,
                         clamped == 1 ? "" : "s"));
    }
}

void write_image(const std::filesystem::path& path, const DisplayImage& image) {
    write_file(path, naming_errors(path, [&] { return encode_image(image, output_format(path)); }));
}

std::string encode_image(const DisplayImage& image, ImageFormat format) {
    if (is_linear(format)) throw Error("screen values go in PNG or JPEG files only");
    return format == ImageFormat::png ? encode_png(image) : encode_jpeg(image);
}

}  // namespace ibl
