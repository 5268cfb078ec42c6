#include "core/bulk_vector.hpp"

#include "core/memory.hpp"
#include "core/platform.hpp"

namespace ibl {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = 2 << 20;

std::align_val_t alignment_for(std::size_t bytes) {
    if (bytes < fewest_bytes_in_place) return std::align_val_t{alignof(std::max_align_t)};
    return std::align_val_t{bytes >= huge_page ? huge_page : page};
}

}  // namespace

void* allocate_bulk(std::size_t bytes) {
    if (!fits_in_memory(bytes)) throw std::bad_alloc();
    void* memory = ::operator new(bytes + bulk_padding, alignment_for(bytes));
    // Rays read a map all over, and with small pages nearly every read misses the TLB.
    if (bytes >= huge_page) platform::prefer_huge_pages(memory, bytes);
    return memory;
}

void free_bulk(void* memory, std::size_t bytes) noexcept { ::operator delete(memory, alignment_for(bytes)); }

}  // namespace ibl
