#include "image/deflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

namespace ibl {

std::size_t deflate_differences(std::span<const unsigned char> bytes, std::span<unsigned char> out) {
    // A render's noise repeats nothing, so zlib's search for matches takes most of its time and gains little.
    // Z_RLE looks for runs only.
    constexpr int memory_level = 8;
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, memory_level, Z_RLE) != Z_OK) return 0;
    stream.next_in = bytes.data();
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = out.data();
    stream.avail_out = static_cast<uInt>(out.size());
    const std::size_t size = deflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : 0;
    deflateEnd(&stream);
    return size;
}

}  // namespace ibl
