#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace ibl {

/// Bytes that may be read past the end of a BulkVector, so that a kernel can load the last RGB pixel as a float4.
constexpr std::size_t bulk_padding = 16;

/// Allocates on page boundaries, so that a CPU device can use the memory in place, and leaves new elements
/// uninitialised, so that gigabytes are not written twice.
template <class T>
struct BulkAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{4096};

    BulkAllocator() = default;
    template <class U>
    explicit BulkAllocator(const BulkAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T) + bulk_padding, alignment)); }
    void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, alignment); }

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
