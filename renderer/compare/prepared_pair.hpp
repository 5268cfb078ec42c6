#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/image_pair.hpp"

namespace ibl {

/// What every mode and the picture of the difference see of two images: the pixels in both data windows, a linear
/// image developed like its PNG or JPEG, without alpha if that is to be ignored, and black outside the mask.
/// An image is copied only if it changes, so both must outlive this.
class PreparedPair {
public:
    /// Throws InputError for a bad mask, exposure or curve.
    PreparedPair(const Image& image, const Image& golden, const CompareOptions& options);

    ImagePair pair() const { return {image_.get(), golden_.get(), mask_, {window_.x, window_.y}}; }

    /// Why they cannot be laid on each other, as a clause. Empty if they can.
    const std::string& mismatch() const { return mismatch_; }

    /// Sentences to follow a verdict, on what was done or may be missing.
    std::string note(bool agree) const { return agree ? note_ : note_ + advice_; }

private:
    struct CopyOnWrite {
        const Image* given;
        std::optional<Image> copy{};

        const Image& get() const { return copy ? *copy : *given; }
        Image& edit() { return copy ? *copy : copy.emplace(*given); }
    };

    void keep_shared_pixels();
    void develop(const CompareOptions& options);
    void apply_mask(const std::filesystem::path& file);

    CopyOnWrite image_;
    CopyOnWrite golden_;
    PixelRegion window_;  ///< of the whole picture
    std::vector<std::uint8_t> mask_;
    std::string mismatch_;
    std::string note_;
    std::string advice_;
};

}  // namespace ibl
