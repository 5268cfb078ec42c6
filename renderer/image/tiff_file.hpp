#pragma once

#include <memory>
#include <string>

#include <tiffio.h>

#include "image/image_source.hpp"

namespace ibl {

/// A source as libtiff has opened it, at its first image. libtiff prints nothing; its first error is kept.
class TiffFile {
public:
    explicit TiffFile(ImageSource& source);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* handle() const { return handle_.get(); }

    /// `Value` must be the type that libtiff has for the tag.
    template <class Value>
    Value field(std::uint32_t tag, Value absent = {}) const {
        TIFFGetField(handle(), tag, &absent);
        return absent;
    }

    /// Fails with libtiff's own words.
    [[noreturn]] void fail() const;

private:
    ImageSource& source_;
    std::string error_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

}  // namespace ibl
