#include "render/checkpoint.hpp"

#include <array>
#include <fstream>
#include <vector>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/lobe_layers.hpp"

namespace ibl {
namespace {

constexpr std::array<char, 8> magic{'I', 'B', 'L', 'C', 'H', 'E', 'C', 'K'};
/// In the second, the number of light groups follows the header. A render without those writes the first.
constexpr std::uint32_t format_version = 2;
constexpr std::size_t piece_bytes = 1 << 24;

struct Header {
    std::array<char, 8> magic{};
    std::uint32_t version = 0;
    std::uint32_t end_sample = 0;
    std::uint64_t identity = 0;
    std::uint64_t finished_bytes = 0;
    Progress progress;
    std::uint64_t checksum = 0;  ///< of what stands above

    std::uint64_t own_checksum() const {
        return Hasher().add_bytes(std::as_bytes(std::span(this, 1)).first(sizeof(Header) - sizeof(checksum))).value();
    }
};
static_assert(sizeof(Header) == 64 && std::has_unique_object_representations_v<Header>);

/// The parts of an image's arrays that hold its first `pixels` pixels.
std::vector<std::span<std::byte>> finished_parts(Image& image, std::size_t pixels) {
    std::vector<std::span<std::byte>> parts;
    const auto add = [&](BulkVector<float>& values) {
        parts.push_back(std::as_writable_bytes(std::span(values).first(values.size() / image.pixel_count() * pixels)));
    };
    add(image.rgb);
    add(image.alpha);
    for (Layer& layer : image.layers) add(layer.values);
    std::erase_if(parts, [](const auto& part) { return part.empty(); });
    return parts;
}

std::uint64_t total_size(const std::vector<std::span<std::byte>>& parts) {
    std::uint64_t bytes = 0;
    for (const auto& part : parts) bytes += part.size();
    return bytes;
}

/// Calls `visit(memory, first_byte, piece)` for the film's memory, a piece at a time.
template <class Visitor>
void for_each_piece(const FilmBand& film, const Visitor& visit) {
    BulkVector<std::byte> piece;
    for (const Memory& memory : film.state()) {
        for (std::size_t first = 0; first < memory.bytes(); first += piece_bytes) {
            piece.resize(std::min(piece_bytes, memory.bytes() - first));
            visit(memory, first, std::span(piece));
        }
    }
}

}  // namespace

std::optional<Checkpoint::Label> Checkpoint::label_of(const std::filesystem::path& file) {
    Header header;
    std::uint32_t light_rows = 0;
    std::ifstream stream;
    if (std::error_code unknown; std::filesystem::is_regular_file(file, unknown)) stream.open(file, std::ios::binary);
    stream.read(reinterpret_cast<char*>(&header), sizeof header);
    if (header.version > 1) stream.read(reinterpret_cast<char*>(&light_rows), sizeof light_rows);
    if (header.magic != magic || header.checksum != header.own_checksum() ||
        light_rows > unsigned{kernel::MOST_LIGHT_GROUPS} + kernel::LOBE_ROWS)
        return std::nullopt;
    const kernel::Band& band = header.progress.band;
    return Label{header.identity,
                 {band.first_sample, header.end_sample},
                 header.finished_bytes / sizeof(float) / std::max(band.first_pixel, 1U),
                 light_rows};
}

std::optional<Checkpoint::Restored> Checkpoint::restore(Device& device, Image& image, bool may_end_early) const {
    std::error_code unknown;
    if (!std::filesystem::exists(file_, unknown)) return std::nullopt;
    readable_size(file_);
    const auto require = [&](bool holds, std::string_view cause) {
        if (holds) return;
        throw InputError(
            fmt::format("{}: cannot be resumed: {}. It is left as it is; remove it or name another checkpoint",
                        to_utf8(file_), cause));
    };
    std::ifstream stream(file_, std::ios::binary);
    const auto read = [&](std::span<std::byte> bytes) {
        return !stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())).fail();
    };

    Header header;
    const bool has_header = read(std::as_writable_bytes(std::span(&header, 1)));
    require(header.magic == magic, "it is not a checkpoint, or it is damaged");
    require(header.version <= format_version,
            fmt::format("its format has version {}, which needs a newer program", header.version));
    require(has_header && header.checksum == header.own_checksum(), "it is damaged");
    const Progress& progress = header.progress;
    require(identity_.fits(header.identity), "it belongs to another scene, map, size, seed or --noise");
    require(progress.band.first_sample == samples_.first, "it began at another sample");
    require(std::uint64_t{progress.band.first_pixel} + progress.band.pixels <= image.pixel_count(),
            "it has more pixels than the picture");
    require(progress.done + progress.pass_length <= samples_.count(),
            fmt::format("it already holds {} samples", progress.done + progress.pass_length));
    const auto finished = finished_parts(image, progress.band.first_pixel);
    const bool same_end = may_end_early ? header.end_sample <= samples_.end : header.end_sample == samples_.end;
    require(finished.empty() || (same_end && header.finished_bytes == total_size(finished)),
            "its finished tiles have other samples or layers");

    std::uint32_t light_rows = 0;
    if (header.version > 1) read(std::as_writable_bytes(std::span(&light_rows, 1)));
    require(light_rows == summed_layers_of(image).size(), "it is damaged");

    Restored restored{progress, FilmBand(device, progress.band, light_rows),
                      finished.empty() ? samples_.end : header.end_sample};
    Hasher hasher;
    const auto read_summed = [&](std::span<std::byte> bytes) {
        require(read(bytes), "it is damaged: it ends early");
        hasher.add_bytes(bytes);
    };
    for (const auto& part : finished) read_summed(part);
    for_each_piece(restored.film, [&](const Memory& memory, std::size_t first, std::span<std::byte> piece) {
        read_summed(piece);
        device.write(memory, piece, first);
    });
    std::uint64_t checksum = 0;
    require(read(std::as_writable_bytes(std::span(&checksum, 1))) && checksum == hasher.value() &&
                stream.peek() == std::ifstream::traits_type::eof(),
            "it is damaged");
    return restored;
}

void Checkpoint::save(Device& device, const Progress& progress, unsigned end_sample, const FilmBand& film,
                      Image& image) {
    since_saved_.lap();
    try {
        write(device, progress, end_sample, film, image);
        fault_.clear();
    } catch (const InputError& error) {
        fault_ = error.what();
    }
    seconds_to_save_ = since_saved_.lap();
}

void Checkpoint::write(Device& device, const Progress& progress, unsigned end_sample, const FilmBand& film,
                       Image& image) const {
    const auto finished = finished_parts(image, progress.band.first_pixel);
    const std::uint32_t light_rows = film.light_rows();
    Header header{magic,   light_rows > 0 ? format_version : 1, end_sample, identity_.written, total_size(finished),
                  progress};
    header.checksum = header.own_checksum();

    AtomicFile file(file_);
    file.write(std::as_bytes(std::span(&header, 1)));
    if (light_rows > 0) file.write(std::as_bytes(std::span(&light_rows, 1)));
    Hasher hasher;
    const auto write_summed = [&](std::span<const std::byte> bytes) {
        hasher.add_bytes(bytes);
        file.write(bytes);
    };
    for (const auto& part : finished) write_summed(part);
    for_each_piece(film, [&](const Memory& memory, std::size_t first, std::span<std::byte> piece) {
        device.download(memory, piece, first);
        write_summed(piece);
    });
    const std::uint64_t checksum = hasher.value();
    file.write(std::as_bytes(std::span(&checksum, 1)));
    file.commit();
}

}  // namespace ibl
