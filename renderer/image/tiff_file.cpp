#include "image/tiff_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include <fmt/format.h>

#include "core/memory.hpp"
#include "core/text.hpp"

namespace ibl {
namespace {

// libtiff is C, so no exception may pass through these.

tmsize_t read_for_libtiff(thandle_t handle, void* target, tmsize_t size) noexcept {
    auto& source = *static_cast<ImageSource*>(handle);
    const auto wanted = std::min<std::uint64_t>(static_cast<std::uint64_t>(size), source.remaining());
    try {
        for (std::size_t done = 0; done < wanted;) {
            const std::size_t count = std::min<std::size_t>(wanted - done, 1 << 20);
            done += source.take(count).copy(static_cast<char*>(target) + done, count);
        }
    } catch (const std::exception&) {
        return -1;
    }
    return static_cast<tmsize_t>(wanted);
}

toff_t seek_for_libtiff(thandle_t handle, toff_t offset, int whence) noexcept try {
    auto& source = *static_cast<ImageSource*>(handle);
    if (whence != SEEK_SET) offset += whence == SEEK_CUR ? source.position() : source.size();
    source.seek(std::min(offset, source.size()));
    return offset;
} catch (const std::exception&) {
    return static_cast<toff_t>(-1);
}

int keep_first_message(TIFF* /*file*/, void* kept, const char* /*module*/, const char* format, va_list values) {
    std::array<char, 256> text{};
    if (kept != nullptr && static_cast<std::string*>(kept)->empty()) {
        std::vsnprintf(text.data(), text.size(), format, values);
        *static_cast<std::string*>(kept) = text.data();
    }
    return 1;
}

}  // namespace

TiffFile::TiffFile(ImageSource& source) : source_(source) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first_message, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_first_message, nullptr);
    source.seek(0);
    handle_.reset(TIFFClientOpenExt(
        "TIFF", "r", &source, read_for_libtiff, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; },
        seek_for_libtiff, [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<ImageSource*>(self)->size(); }, nullptr, nullptr,
        options.get()));
    if (!handle_) fail();
    error_.clear();
}

void TiffFile::fail() const {
    // libtiff also "fails to allocate" a damaged directory of no entries.
    if (errno == ENOMEM && tells_of_lack_of_memory(error_)) throw std::bad_alloc();
    source_.fail(fmt::format("the TIFF file is damaged or cut short: {}",
                             error_.empty() ? "its pixels cannot be decoded" : printable_ascii(error_)));
}

}  // namespace ibl
