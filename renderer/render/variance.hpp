#pragma once

#include <array>
#include <span>
#include <string>

#include <glm/vec4.hpp>

#include "image/image.hpp"
#include "image/sample_range.hpp"
#include "shared/film.h"

/// A pixel's samples are not independent, so their own spread says little of its variance. The means of its
/// independently scrambled groups are, and theirs does.
namespace ibl {

/// RGBA.
using GroupMeans = std::array<glm::vec4, kernel::SAMPLE_GROUPS>;
using GroupCounts = std::array<unsigned, kernel::SAMPLE_GROUPS>;

GroupCounts group_counts(std::span<const SampleRange> ranges);

/// Which layers describe an image's noise.
struct VarianceLayers {
    bool color = false;   ///< `variance`
    bool alpha = false;   ///< `alpha_variance`, for pictures whose alpha is sampled too
    bool groups = false;  ///< `group0` and so on, from which `merge` finds the variance of a union of parts
};

/// Adds the layers, filled with zeros.
void add_variance_layers(Image& image, VarianceLayers layers);

void remove_variance_layers(Image& image);

/// Fills and reads the layers that an image has.
class VarianceView {
public:
    /// The image must keep its layers while this lives.
    explicit VarianceView(Image& image);

    VarianceLayers layers() const { return {color_ != nullptr, alpha_ != nullptr, groups_[0] != nullptr}; }
    void set(std::size_t pixel, const GroupMeans& means, const GroupCounts& counts) const;
    GroupMeans group_means(std::size_t pixel) const;

private:
    float* color_ = nullptr;
    float* alpha_ = nullptr;
    std::array<float*, kernel::SAMPLE_GROUPS> groups_{};
};

}  // namespace ibl
