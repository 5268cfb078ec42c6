#include "image/png_reader.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <zlib.h>

#include "core/text.hpp"
#include "image/color_profile.hpp"
#include "image/formats.hpp"
#include "image/integer_pixels.hpp"
#include "image/png_calls.hpp"

namespace ibl {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t best_deflate_ratio = 1032;

const png_byte* png_bytes(std::string_view bytes) { return reinterpret_cast<const png_byte*>(bytes.data()); }

/// As the file has them. libpng's own reading would drop or overrule colour chunks that disagree, in silence.
struct PngChunks {
    std::optional<std::string_view> exif, xmp, cicp, iccp, srgb, gama, chrm;
};

/// One pass of libpng through a file.
class PngReader {
public:
    explicit PngReader(ImageSource& source) : source_(source) {
        source.seek(0);
        file_ = source.take(source.size());
        png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, &calls_, PngCalls::on_error, PngCalls::on_warning);
        info_ = png_create_info_struct(png_);
    }
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;

    /// Tests every checksum, and decodes no pixel.
    PngChunks chunks() {
        run([&] {
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, png_bytes("IDAT"), 1);
            png_set_read_user_chunk_fn(png_, this, on_chunk);
            start();
            png_read_end(png_, info_);
        });
        return chunks_;
    }

    /// Of 8 or 16 bits, in the file's own channels unless `as_rgba`.
    BulkVector<std::uint8_t> pixels(bool as_rgba) {
        int passes = 0;
        run([&] {
            png_set_crc_action(png_, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);  // the survey has tested them
            png_set_option(png_, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);
            start();
            png_set_expand(png_);
            png_set_swap(png_);
            if (as_rgba) {
                png_set_gray_to_rgb(png_);
                png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
            }
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        const std::size_t row_size = png_get_rowbytes(png_, info_);
        BulkVector<std::uint8_t> bytes(row_size * png_get_image_height(png_, info_));
        run([&] {
            for (int pass = 0; pass < passes; ++pass) {
                for (std::size_t at = 0; at < bytes.size(); at += row_size) png_read_row(png_, &bytes[at], nullptr);
            }
        });
        return bytes;
    }
    std::size_t channels() const { return png_get_channels(png_, info_); }

private:
    void start() {
        png_set_read_fn(png_, this, on_read);
        png_set_benign_errors(png_, 1);
        png_set_chunk_malloc_max(png_, file_.size());
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(png_, info_);
    }

    template <class Calls>
    void run(const Calls& calls) {
        if (info_ == nullptr) throw std::bad_alloc();
        if (calls_.complete(png_, calls)) return;
        if (position_ > file_.size()) source_.fail_cut_short();
        if (fails_checksum())
            source_.fail(fmt::format("the file is damaged: the chunk at byte {} fails its checksum", chunk_start_));
        source_.fail(fmt::format("cannot be decoded: {}", printable_ascii(calls_.message())));
    }

    bool fails_checksum() const { return calls_.message().ends_with("CRC error"); }

    static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
        PngReader& self = *static_cast<PngReader*>(png_get_io_ptr(png));
        if ((png_get_io_state(png) & PNG_IO_CHUNK_HDR) != 0) {
            self.chunk_start_ = self.position_;
            self.calls_.forget_message();
        }
        self.position_ += count;
        if (self.position_ > self.file_.size()) png_error(png, "cut short");
        std::copy_n(png_bytes(self.file_) + self.position_ - count, count, bytes);
    }

    static int on_chunk(png_structp png, png_unknown_chunkp chunk) {
        PngReader& self = *static_cast<PngReader*>(png_get_user_chunk_ptr(png));
        self.keep(reinterpret_cast<const char*>(chunk->name), self.file_.substr(self.chunk_start_ + 8, chunk->size));
        return 1;
    }

    void keep(std::string_view name, std::string_view data) {
        // XMP is never compressed.
        if (name == "iTXt" && data.starts_with("XML:com.adobe.xmp\0\0"sv) && !chunks_.xmp) chunks_.xmp = data;
        if (name == "eXIf") chunks_.exif = data;
        has_met_pixels_ |= name == "IDAT";
        if (has_met_pixels_) return;
        if (name == "iCCP" && !chunks_.iccp) chunks_.iccp = fails_checksum() ? "" : data;
        if (fails_checksum()) return;
        if (name == "cICP" && data.size() == 4) chunks_.cicp = data;
        if (name == "sRGB" && data.size() == 1) chunks_.srgb = data;
        if (name == "gAMA" && data.size() == 4 && !chunks_.gama) chunks_.gama = data;
        if (name == "cHRM" && data.size() == 32 && !chunks_.chrm) chunks_.chrm = data;
    }

    const ImageSource& source_;
    std::string_view file_;
    std::size_t position_ = 0;
    std::size_t chunk_start_ = 0;
    bool has_met_pixels_ = false;
    PngChunks chunks_;
    PngCalls calls_;
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
};

/// The chunk holds a name, a zero, a method and the profile. Empty if that is damaged.
std::string unpack_profile(std::string_view chunk) {
    constexpr std::size_t most_bytes = std::size_t{64} << 20U;
    const std::size_t name_end = chunk.find("\0\0"sv);
    if (name_end == std::string_view::npos) return {};
    const std::string_view packed = chunk.substr(name_end + 2);
    BulkVector<char> profile(std::min(best_deflate_ratio * chunk.size(), most_bytes));
    auto size = static_cast<uLongf>(profile.size());
    const int result = uncompress(reinterpret_cast<Bytef*>(profile.data()), &size, png_bytes(packed),
                                  static_cast<uLong>(packed.size()));
    return result == Z_OK ? std::string(profile.data(), size) : "";
}

void read_color_chunks(const PngChunks& chunks, ColorTags& tags) {
    if (chunks.cicp) {
        const png_byte* numbers = png_bytes(*chunks.cicp);
        tags.code_points = {numbers[0], numbers[1], numbers[2], numbers[3] != 0};
    }
    if (chunks.iccp) tags.icc = unpack_profile(*chunks.iccp);
    if (chunks.srgb) return;
    const auto number = [](std::string_view chunk, std::size_t i) {
        return png_get_uint_32(png_bytes(chunk) + 4 * i) / double{PNG_FP_1};
    };
    if (chunks.gama && number(*chunks.gama, 0) > 0) tags.gamma = static_cast<float>(1 / number(*chunks.gama, 0));
    if (!chunks.chrm) return;
    // The chunk has white first, and we have it last.
    std::array<float, 8>& primaries = tags.primaries.emplace();
    for (std::size_t i = 0; i < 8; ++i) primaries[i] = static_cast<float>(number(*chunks.chrm, (i + 2) % 8));
}

}  // namespace

ImageClaim survey_png(ImageSource& source) {
    // The size comes first, since libpng would refuse a bad one without naming it.
    const std::string_view header = source.take(26);
    if (header.substr(12, 4) != "IHDR") source.fail("the file is damaged: it has no PNG header");
    const png_byte* fields = png_bytes(header) + 16;
    const std::uint32_t width = png_get_uint_32(fields);
    const std::uint32_t height = png_get_uint_32(fields + 4);
    source.check_size(width, height);
    ImageClaim claim{width, height, fields[8] / 8.0 * width * height / best_deflate_ratio};
    claim.colors = {.is_grey = (fields[9] & PNG_COLOR_MASK_COLOR) == 0, .is_deep = fields[8] > 8};

    const PngChunks chunks = PngReader(source).chunks();
    if (chunks.exif) claim.orientation = exif_orientation(*chunks.exif);
    read_color_chunks(chunks, claim.colors);
    return claim;
}

Image read_png(ImageSource& source, ImageContent content) {
    const auto [width, height, fewest_bytes, orientation, colors] = survey_png(source);
    Image image = source.make_image(width, height, fewest_bytes);
    if (PngReader reader(source); colors.is_deep) {
        const BulkVector<std::uint8_t> bytes = reader.pixels(false);
        set_integer_pixels(reinterpret_cast<const std::uint16_t*>(bytes.data()), reader.channels(), content, image);
    } else {
        const BulkVector<std::uint8_t> bytes = reader.pixels(false);
        set_integer_pixels(bytes.data(), reader.channels(), content, image);
    }
    turn_upright(image, orientation);
    apply_color_tags(colors, source, content, image);
    return image;
}

BulkVector<std::uint8_t> decode_png_rgba(ImageSource& source) { return PngReader(source).pixels(true); }

std::string_view png_xmp_packet(ImageSource& source) { return PngReader(source).chunks().xmp.value_or(""); }

}  // namespace ibl
