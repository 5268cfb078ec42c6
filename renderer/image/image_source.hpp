#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>
#include <string_view>

#include "core/bulk_vector.hpp"
#include "ibl/observer.hpp"
#include "image/color_tags.hpp"
#include "image/image.hpp"
#include "image/orientation.hpp"

namespace ibl {

/// What a file's header says of its image.
struct ImageClaim {
    std::int64_t width = 0;
    std::int64_t height = 0;
    double fewest_bytes = 0;  ///< the least that its format needs for so many pixels
    Orientation orientation;  ///< by its EXIF data; the width and height are as stored
    ColorTags colors;
};

/// The bytes of an image file, read a little at a time and never past their end, and the name that errors give them.
class ImageSource {
public:
    /// `stream` must be able to seek, and outlive the source.
    ImageSource(std::istream& stream, std::string name, WarningSink warn);

    const std::string& name() const { return name_; }
    std::uint64_t size() const { return size_; }
    std::uint64_t position() const { return window_start_ + next_; }
    std::uint64_t remaining() const { return size_ - position(); }
    void seek(std::uint64_t offset);

    /// The next `count` bytes, or as many as are left. A view lasts until the next call that reads or seeks.
    std::string_view peek(std::size_t count);

    /// Moves past the next `count` bytes and returns them. Fails if the file ends first.
    std::string_view take(std::size_t count) {
        if (count > window_.size() - next_ && peek(count).size() < count) fail_cut_short();
        next_ += count;
        return {window_.data() + next_ - count, count};
    }
    std::uint8_t take_byte() { return static_cast<std::uint8_t>(take(1)[0]); }

    /// Fails if a header's size is empty or beyond the limits.
    void check_size(std::int64_t width, std::int64_t height) const;

    /// Fails if the size is bad, or if the file is too short for it.
    void check_claim(const ImageClaim& claim) const;

    /// An image whose colours are yet to be set. Checks the claim before allocating.
    Image make_image(std::int64_t width, std::int64_t height, double fewest_bytes) const;

    void warn(std::string_view message) const;
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_cut_short() const;

private:
    std::istream& stream_;
    std::string name_;
    WarningSink warn_;
    std::uint64_t size_ = 0;
    BulkVector<char> window_;  ///< the bytes from `window_start_` on
    std::uint64_t window_start_ = 0;
    std::size_t next_ = 0;  ///< in `window_`
};

}  // namespace ibl
