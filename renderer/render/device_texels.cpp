#include "render/device_texels.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "prepare/reduced_texture.hpp"
#include "render/film_band.hpp"
#include "shared/texture.h"

namespace ibl {

/// The array of texels, in one buffer or several.
struct DeviceTexels::Pages {
    std::uint64_t bytes;
    std::uint64_t bytes_each;
    std::vector<Memory> buffers;

    /// Calls `visit(page, first byte in the page, bytes)` for each piece of a range.
    template <class Visitor>
    void for_each_piece(std::uint64_t first, std::uint64_t count, const Visitor& visit) const {
        for (const std::uint64_t end = first + count; first < end;) {
            const std::uint64_t length = std::min(end - first, bytes_each - first % bytes_each);
            visit(first / bytes_each, first % bytes_each, length);
            first += length;
        }
    }

    /// In rising order. A page is taken only when it is reached, when the images before it have left the host.
    void write(Device& device, std::uint64_t first, std::span<const std::byte> texels) {
        for_each_piece(first, texels.size(), [&](std::size_t page, std::size_t start, std::size_t length) {
            if (page == buffers.size())
                buffers.push_back(device.allocate_for_random_reads(std::min(bytes_each, bytes - page * bytes_each)));
            device.write(buffers[page], texels.first(length), start);
            texels = texels.subspan(length);
        });
    }
};

/// An image that lives in pages, and so keeps them from being freed.
struct DeviceTexels::Resident final : TexelMemory {
    std::weak_ptr<TexelStore> store;
    std::shared_ptr<const Pages> pages;
    std::uint64_t first_byte;
    std::uint64_t bytes;

    Resident(const PlacedImage& placed, std::shared_ptr<const Pages> in_pages)
        : store(placed.image->store()),
          pages(std::move(in_pages)),
          first_byte(placed.first_byte),
          bytes(placed.bytes()) {}

    HostTexels copy() const {
        BulkVector<std::uint8_t> texels(bytes);
        std::byte* next = std::as_writable_bytes(std::span(texels)).data();
        pages->for_each_piece(first_byte, bytes, [&](std::size_t page, std::size_t start, std::size_t length) {
            pages->buffers[page].show(start, length, [&](auto piece) { next = std::ranges::copy(piece, next).out; });
        });
        return HostTexels(std::move(texels));
    }

    void read(const TexelReader& reader) const override {
        const std::uint64_t start = first_byte % pages->bytes_each;
        if (start + bytes <= pages->bytes_each)
            pages->buffers[first_byte / pages->bytes_each].show(start, bytes, reader);
        else
            copy().read(reader);
    }
};

TexelRoom room_for_texels(const DeviceInfo& device, std::uint64_t film_pixels, std::uint64_t other_bytes) {
    const std::uint64_t film =
        FilmBand::bytes_per_pixel * std::min<std::uint64_t>(film_pixels, FilmBand::most_pixels(device));
    // An eighth is for photons, small tables and the driver.
    const std::uint64_t taken = other_bytes + film + device.memory_bytes / 8;
    return {.bytes = device.memory_bytes - std::min(taken, device.memory_bytes / 4 * 3),
            .largest_buffer_bytes = device.largest_buffer_bytes};
}

std::optional<std::string> warning_of_reduction(const TexelLayout& layout, const DeviceInfo& device) {
    std::set<const TextureImage*> all;
    std::size_t reduced = 0;
    std::uint64_t whole_bytes = 0;
    const PlacedImage* largest = nullptr;
    for (const PlacedImage& placed : layout.images) {
        if (!all.insert(placed.image.get()).second) continue;
        whole_bytes += placed.image->bytes();
        if (!placed.is_reduced()) continue;
        ++reduced;
        if (largest == nullptr || placed.image->bytes() > largest->image->bytes()) largest = &placed;
    }
    if (largest == nullptr) return std::nullopt;
    return fmt::format(
        "the textures take {} MiB, which do not fit beside the rest of the scene in the {} MiB of {}, so {} of {} {} "
        "reduced, the largest from {} x {} to {} x {}",
        whole_bytes >> 20, device.memory_bytes >> 20, device.name, reduced, all.size(), reduced == 1 ? "is" : "are",
        largest->image->width(), largest->image->height(), largest->size.x, largest->size.y);
}

std::vector<Memory> DeviceTexels::move_to(Device& device, const TexelLayout& layout, std::uint64_t room_bytes) {
    if (bytes_held() + layout.bytes > room_bytes) return_to_host();
    std::erase_if(residents_, [](const auto& resident) { return resident.expired(); });
    const auto pages =
        std::make_shared<Pages>(Pages{layout.bytes, layout.is_paged() ? layout.page_bytes : layout.bytes, {}});
    pages->buffers.reserve(kernel::TEXEL_PAGES);  // another thread may read an image while later pages are added
    const std::vector<std::uint32_t> header = layout.header();
    pages->write(device, 0, std::as_bytes(std::span(header)));
    for (const PlacedImage& placed : layout.images) {
        if (placed.is_reduced()) {
            pages->write(device, placed.first_byte,
                         reduce_texture(*placed.image, placed.size, placed.srgb, placed.is_weighted));
            continue;
        }
        placed.image->read([&](std::span<const std::byte> texels) { pages->write(device, placed.first_byte, texels); });
        const auto resident = std::make_shared<const Resident>(placed, pages);
        placed.image->store()->move_to(resident);
        residents_.push_back(resident);
    }
    std::vector<Memory> buffers = pages->buffers;
    buffers.resize(kernel::TEXEL_PAGES, device.allocate(0));
    return buffers;
}

std::uint64_t DeviceTexels::bytes_held() const {
    std::set<std::shared_ptr<const Pages>> held;
    std::uint64_t bytes = 0;
    for (const auto& known : residents_) {
        const auto resident = known.lock();
        if (resident && held.insert(resident->pages).second) bytes += resident->pages->bytes;
    }
    return bytes;
}

void DeviceTexels::return_to_host() {
    for (const auto& known : residents_) {
        const auto resident = known.lock();
        if (const auto store = resident ? resident->store.lock() : nullptr)
            store->move_to(std::make_shared<HostTexels>(resident->copy()));
    }
}

}  // namespace ibl
