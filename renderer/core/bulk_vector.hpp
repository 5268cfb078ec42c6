#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace ibl {

/// Bytes that may be read past the end of a BulkVector, so that a kernel can load the last RGB pixel as a float8.
constexpr std::size_t bulk_padding = 32;

/// From this size on, memory starts on a page boundary, so that a CPU device can use it in place. Less is copied.
constexpr std::size_t fewest_bytes_in_place = 1 << 16;

void* allocate_bulk(std::size_t bytes);
void free_bulk(void* memory, std::size_t bytes) noexcept;

/// Leaves new elements uninitialised, so that gigabytes are not written twice.
template <class T>
struct BulkAllocator {
    using value_type = T;

    BulkAllocator() = default;
    template <class U>
    explicit BulkAllocator(const BulkAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) { free_bulk(memory, count * sizeof(T)); }

    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }
    template <class U, class... Arguments>
    void construct(U* place, Arguments&&... arguments) {
        ::new (static_cast<void*>(place)) U(std::forward<Arguments>(arguments)...);
    }

    bool operator==(const BulkAllocator&) const = default;
};

/// A vector for pixels and other large arrays. `resize(n)` does not zero; `resize(n, 0)` does.
template <class T>
using BulkVector = std::vector<T, BulkAllocator<T>>;

}  // namespace ibl
