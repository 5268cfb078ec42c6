#include "image/image_source.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "ibl/error.hpp"

namespace ibl {

ImageSource::ImageSource(std::istream& stream, std::string name, WarningSink warn)
    : stream_(stream), name_(std::move(name)), warn_(std::move(warn)) {
    const std::streamoff end = stream_.seekg(0, std::ios::end).tellg();
    if (end < 0) fail("cannot be read");
    size_ = static_cast<std::uint64_t>(end);
}

void ImageSource::seek(std::uint64_t offset) {
    if (offset > size_) fail_cut_short();
    if (offset < window_start_ || offset > window_start_ + window_.size()) {
        window_.clear();
        window_start_ = offset;
    }
    next_ = offset - window_start_;
}

std::string_view ImageSource::peek(std::size_t count) {
    constexpr std::size_t read_ahead = std::size_t{1} << 16;
    count = std::min<std::uint64_t>(count, remaining());
    if (count > window_.size() - next_) {
        window_.erase(window_.begin(), window_.begin() + static_cast<std::ptrdiff_t>(next_));
        window_start_ += std::exchange(next_, 0);
        const std::size_t kept = window_.size();
        window_.resize(std::min<std::uint64_t>(std::max(count, read_ahead), remaining()));
        stream_.seekg(static_cast<std::streamoff>(window_start_ + kept));
        if (!stream_.read(window_.data() + kept, static_cast<std::streamsize>(window_.size() - kept))) {
            fail(fmt::format("cannot be read after byte {}", window_start_ + kept));
        }
    }
    return {window_.data() + next_, count};
}

void ImageSource::check_size(std::int64_t width, std::int64_t height) const {
    if (width < 1 || height < 1) fail(fmt::format("its header claims {} x {} pixels, which is none", width, height));
    if (width > limits::image_side || height > limits::image_side || width * height > limits::image_pixels) {
        fail(fmt::format("its header claims {} x {} pixels; the limits are {} a side and {} in all", width, height,
                         limits::image_side, limits::image_pixels));
    }
}

void ImageSource::check_claim(const ImageClaim& claim) const {
    check_size(claim.width, claim.height);
    if (claim.fewest_bytes > static_cast<double>(size_)) {
        fail(fmt::format("the file is cut short: {} bytes cannot hold the {} x {} pixels that its header claims", size_,
                         claim.width, claim.height));
    }
}

Image ImageSource::make_image(std::int64_t width, std::int64_t height, double fewest_bytes) const {
    check_claim({width, height, fewest_bytes});
    Image image{.width = static_cast<int>(width), .height = static_cast<int>(height)};
    image.rgb.resize(3 * image.pixel_count());
    return image;
}

void ImageSource::warn(std::string_view message) const { warn_(fmt::format("{}: {}", name_, message)); }

void ImageSource::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", name_, cause)); }

void ImageSource::fail_cut_short() const {
    fail(fmt::format("the file is cut short: it ends after {} bytes, before its image does", size_));
}

}  // namespace ibl
