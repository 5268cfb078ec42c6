#include "render/variance.hpp"

#include <algorithm>
#include <limits>

#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "render/film_band.hpp"

namespace ibl {
namespace {

std::string group_name(unsigned group) { return "group" + std::to_string(group); }

void add_layer(Image& image, const std::string& name, std::string_view suffixes) {
    // Squares of radiance leave the range of a half at both ends.
    Layer layer{.name = name, .needs_full_precision = true};
    for (const char suffix : suffixes) layer.channels.push_back(name + '.' + suffix);
    if (suffixes.empty()) layer.channels = {name};
    layer.values.resize(layer.channels.size() * image.pixel_count(), 0);
    image.layers.push_back(std::move(layer));
}

float* values_of(Image& image, const std::string& name, std::size_t channels) {
    const auto layer = std::ranges::find(image.layers, name, &Layer::name);
    return layer != image.layers.end() && layer->channels.size() == channels ? layer->values.data() : nullptr;
}

/// Of the mean of all the samples.
glm::vec4 variance_of_mean(const GroupMeans& means, const GroupCounts& counts) {
    glm::dvec4 sum(0);
    double samples = 0;
    int used = 0;
    for (unsigned group = 0; group < sample_groups; ++group) {
        sum += glm::dvec4(means[group]) * static_cast<double>(counts[group]);
        samples += counts[group];
        used += counts[group] > 0 ? 1 : 0;
    }
    const glm::dvec4 mean = sum / std::max(samples, 1.0);
    glm::dvec4 spread(0);
    for (unsigned group = 0; group < sample_groups; ++group) {
        const glm::dvec4 deviation = glm::dvec4(means[group]) - mean;
        spread += deviation * deviation * static_cast<double>(counts[group]);
    }
    // One group has no spread. The square of its value is, on average, at least the variance.
    const glm::dvec4 variance = used < 2 ? mean * mean : spread / (samples * (used - 1));
    return glm::min(variance, double{std::numeric_limits<float>::max()});
}

}  // namespace

GroupCounts group_counts(std::span<const SampleRange> ranges) {
    GroupCounts counts{};
    for (unsigned group = 0; group < sample_groups; ++group) {
        const auto below = [&](unsigned sample) { return (sample + sample_groups - 1 - group) / sample_groups; };
        for (const SampleRange& range : ranges) counts[group] += below(range.end) - below(range.first);
    }
    return counts;
}

void add_variance_layers(Image& image, VarianceLayers layers) {
    if (layers.color) add_layer(image, "variance", "RGB");
    if (layers.alpha) add_layer(image, "alpha_variance", "");
    for (unsigned group = 0; layers.groups && group < sample_groups; ++group)
        add_layer(image, group_name(group), "RGBA");
}

void remove_variance_layers(Image& image) {
    std::erase_if(image.layers, [](const Layer& layer) {
        return layer.name == "variance" || layer.name == "alpha_variance" || layer.name.starts_with("group");
    });
}

VarianceView::VarianceView(Image& image)
    : color_(values_of(image, "variance", 3)), alpha_(values_of(image, "alpha_variance", 1)) {
    for (unsigned group = 0; group < sample_groups; ++group) groups_[group] = values_of(image, group_name(group), 4);
    if (std::ranges::count(groups_, nullptr) > 0) groups_ = {};
}

void VarianceView::set(std::size_t pixel, const GroupMeans& means, const GroupCounts& counts) const {
    const glm::vec4 variance = variance_of_mean(means, counts);
    if (color_ != nullptr) std::copy_n(glm::value_ptr(variance), 3, color_ + 3 * pixel);
    if (alpha_ != nullptr) alpha_[pixel] = variance.a;
    for (unsigned group = 0; groups_[0] != nullptr && group < sample_groups; ++group) {
        std::copy_n(glm::value_ptr(means[group]), 4, groups_[group] + 4 * pixel);
    }
}

GroupMeans VarianceView::group_means(std::size_t pixel) const {
    GroupMeans means{};
    for (unsigned group = 0; group < sample_groups; ++group) means[group] = glm::make_vec4(groups_[group] + 4 * pixel);
    return means;
}

}  // namespace ibl
