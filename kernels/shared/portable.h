// Lets the host's compiler and the device's read the same structs. They hold scalars and float4, each on a boundary
// of its own size, so both lay them out alike.
#pragma once

#ifdef __cplusplus
#include <cmath>
#include <cstdint>
#include <glm/vec4.hpp>
#define SHARED_BEGIN               \
    namespace ibl::kernel {        \
    using float4 = glm::vec4;      \
    using uint = unsigned int;     \
    using ulong = std::uint64_t;   \
    using uchar = unsigned char;   \
    using ushort = unsigned short; \
    using std::sqrt;
#define SHARED_END }
#define SHARED_FUNCTION inline
#define ASSERT_SIZE(type, bytes) static_assert(sizeof(type) == (bytes))
#else
#define SHARED_BEGIN
#define SHARED_END
#define SHARED_FUNCTION static inline
#define ASSERT_SIZE(type, bytes) typedef char type##_has_its_size[sizeof(type) == (bytes) ? 1 : -1]
#endif
