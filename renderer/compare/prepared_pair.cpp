#include "compare/prepared_pair.hpp"

#include <utility>

#include <fmt/format.h>

#include "compare/development.hpp"
#include "compare/mask.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

PixelRegion data_window_of(const Image& image) { return {image.place().x, image.place().y, image.width, image.height}; }

std::string window_in_words(const PixelRegion& window) {
    return fmt::format("the {} x {} pixels from ({}, {})", window.width, window.height, window.x, window.y);
}

/// `window` is measured in the whole picture, and lies within the image.
void crop_to(const PixelRegion& window, Image& image) {
    const Placement place = image.place();
    const auto crop = [&](BulkVector<float>& values) {
        const std::size_t channels = values.size() / image.pixel_count();
        BulkVector<float> kept;
        kept.reserve(channels * window.width * window.height);
        for (int y = 0; y < window.height; ++y) {
            const std::size_t first = pixel_at(image, window.x - place.x, window.y - place.y + y);
            const auto row = std::span(values).subspan(channels * first, channels * window.width);
            kept.insert(kept.end(), row.begin(), row.end());
        }
        values = std::move(kept);
    };
    for (BulkVector<float>* values : {&image.rgb, &image.alpha, &image.straight_rgb}) crop(*values);
    for (Layer& layer : image.layers) crop(layer.values);
    image.width = window.width;
    image.height = window.height;
    image.placement = Placement{window.x, window.y, place.whole_width, place.whole_height};
}

/// Leaves the colours that its file holds: a screenshot's alpha is often whatever the frame buffer had.
void drop_alpha(Image& image) {
    if (!image.straight_rgb.empty()) image.rgb = std::exchange(image.straight_rgb, {});
    image.alpha = {};
    std::erase_if(image.layers, [](const Layer& layer) { return layer.name == "alpha_variance"; });
}

}  // namespace

PreparedPair::PreparedPair(const Image& image, const Image& golden, const CompareOptions& options)
    : image_{options.ignore_profiles ? &image.ignoring_profile() : &image},
      golden_{options.ignore_profiles ? &golden.ignoring_profile() : &golden} {
    keep_shared_pixels();
    for (CopyOnWrite* side : {&image_, &golden_}) {
        if (options.ignore_alpha && side->get().from_integers && !side->get().alpha.empty()) drop_alpha(side->edit());
    }
    if (mismatch_.empty() && image_.get().from_integers != golden_.get().from_integers) develop(options);
    // Developing needs the linear image's alpha.
    for (CopyOnWrite* side : {&image_, &golden_}) {
        if (options.ignore_alpha && !side->get().alpha.empty()) drop_alpha(side->edit());
    }
    if (options.mask) apply_mask(*options.mask);
}

void PreparedPair::keep_shared_pixels() {
    const Placement ours = image_.get().place();
    const Placement theirs = golden_.get().place();
    if (ours.whole_width != theirs.whole_width || ours.whole_height != theirs.whole_height) {
        mismatch_ = fmt::format("the image's size is {} x {} and the golden's {} x {}", ours.whole_width,
                                ours.whole_height, theirs.whole_width, theirs.whole_height);
        return;
    }
    const PixelRegion found = data_window_of(image_.get());
    const PixelRegion wanted = data_window_of(golden_.get());
    const int left = std::max(found.x, wanted.x);
    const int top = std::max(found.y, wanted.y);
    const int right = std::min(found.x + found.width, wanted.x + wanted.width);
    const int bottom = std::min(found.y + found.height, wanted.y + wanted.height);
    if (left >= right || top >= bottom) {
        mismatch_ = fmt::format("their data windows share no pixel: the image has {} and the golden {}",
                                window_in_words(found), window_in_words(wanted));
        return;
    }
    window_ = {left, top, right - left, bottom - top};
    for (CopyOnWrite* side : {&image_, &golden_}) {
        if (side->get().width != window_.width || side->get().height != window_.height) crop_to(window_, side->edit());
    }
    if (Placement{left, top, window_.width, window_.height} != Placement{0, 0, ours.whole_width, ours.whole_height})
        note_ += fmt::format(" What both data windows hold was compared: {}.", window_in_words(window_));
}

void PreparedPair::develop(const CompareOptions& options) {
    const bool golden_is_linear = image_.get().from_integers;
    CopyOnWrite& linear = golden_is_linear ? golden_ : image_;
    CopyOnWrite& shown = golden_is_linear ? image_ : golden_;
    const char* name = golden_is_linear ? "golden" : "image";
    if (!asks_to_develop(options)) {
        advice_ = fmt::format(" The {} is linear and was not developed; --exposure and --tonemap do that.", name);
        return;
    }
    // All of it is metered, as it would be for its own PNG.
    const Development development = development_for(*linear.given, *shown.given, options);
    develop_like(shown.edit(), development, linear.edit());
    note_ += fmt::format(" The {} was developed at {:.3g} stops with the curve {}.", name, development.stops,
                         tonemap_names.at(static_cast<std::size_t>(development.tonemap)));
    if (shown.get().is_lossy) advice_ = " What a JPEG loses may count as a difference.";
}

void PreparedPair::apply_mask(const std::filesystem::path& file) {
    const PictureMask mask = read_mask(file);
    if (!mismatch_.empty()) return;
    const Placement place = image_.get().place();
    if (mask.width != place.whole_width || mask.height != place.whole_height) {
        throw InputError(fmt::format("{}: the mask's size is {} x {} and the images' {} x {}", to_utf8(file),
                                     mask.width, mask.height, place.whole_width, place.whole_height));
    }
    mask_ = mask.within(window_);
    blank_outside(mask_, image_.edit());
    blank_outside(mask_, golden_.edit());
    const std::size_t counted = pair().counted_pixels();
    if (counted == 0) mismatch_ = "the mask hides all that both data windows hold";
    note_ += fmt::format(" The mask let {} of {} pixels through.", counted, mask_.size());
}

}  // namespace ibl
