#include "compare/layers/layer_comparison.hpp"

#include <array>

#include "compare/threshold_comparison.hpp"
#include "core/text.hpp"
#include "image/light_layers.hpp"
#include "image/lobe_layers.hpp"

namespace ibl {
namespace {

enum class LayerKind { noise, depth, label, normal, albedo, light, other };

LayerKind kind_of(const Layer& layer) {
    using enum LayerKind;
    static const std::map<std::string, LayerKind> known{
        {"variance", noise}, {"alpha_variance", noise}, {"group0", noise},     {"group1", noise},
        {"group2", noise},   {"group3", noise},         {"z", depth},          {"depth", depth},
        {"id", label},       {"material", label},       {"part", label},       {"normal", normal},
        {"n", normal},       {"albedo", albedo},        {"roughness", albedo}, {"metallic", albedo},
        {"mask", albedo}};
    if (!light_group_of(layer).empty() || is_lobe_layer(layer)) return light;
    // Blender's depth is `ViewLayer.Depth`.
    const auto found = known.find(lower_case(layer.name.substr(layer.name.rfind('.') + 1)));
    return found != known.end() ? found->second : other;
}

/// As --layers has it.
std::string name_for_users(const Layer& layer) { return layer.name == "Z" ? "depth" : layer.name; }

bool is_ignored(const Layer& layer, const CompareOptions& options) {
    const std::array<std::string, 4> names{"all", light_group_of(layer).empty() ? "all" : "lights",
                                           lower_case(layer.name), lower_case(name_for_users(layer))};
    return std::ranges::any_of(options.ignored_layers, [&](const std::string& name) {
        return std::ranges::count(names, lower_case(name)) > 0;
    });
}

/// Empty if the layer has no such channel.
std::vector<float> channel_values(const Layer& layer, const std::string& channel) {
    const auto place = static_cast<std::size_t>(std::ranges::find(layer.channels, channel) - layer.channels.begin());
    std::vector<float> values;
    if (place == layer.channels.size()) return values;
    for (std::size_t i = place; i < layer.values.size(); i += layer.channels.size()) values.push_back(layer.values[i]);
    return values;
}

/// Renderers give a miss as 0, as 1e10, or as the most that their file can hold.
void depth_to_nearness(ChannelPair& depths) {
    const float farthest = depths.has_halves ? 65504 : 1e30F;
    for (std::vector<float>* values : {&depths.image, &depths.golden}) {
        for (float& value : *values)
            value = std::abs(value) < 1e-30F || value == 1e10F || std::abs(value) >= farthest ? 0 : 1 / value;
    }
}

/// A NaN is a change, and so is an infinity that only one has. Both then become 0, for the tests that follow.
void mark_non_finite(ChannelPair& values, ChangeMarks& marks) {
    for (std::size_t pixel = 0; pixel < marks.size(); ++pixel) {
        if (std::isfinite(values.image[pixel]) && std::isfinite(values.golden[pixel])) continue;
        if (values.image[pixel] != values.golden[pixel]) marks[pixel] = 1;
        values.image[pixel] = values.golden[pixel] = 0;
    }
}

void mark_over_thresholds(const ChannelPair& values, const CompareOptions& options, ChangeMarks& marks) {
    for (std::size_t pixel = 0; pixel < marks.size(); ++pixel) {
        const double found = values.image[pixel];
        const double wanted = values.golden[pixel];
        if (std::abs(found - wanted) > allowed_error(found, wanted, options)) marks[pixel] = 1;
    }
}

void mark_channel(ChannelPair values, LayerKind kind, const CompareOptions& options, ChangeMarks& marks) {
    const Origins origins{read_provenance(values.pair.image), read_provenance(values.pair.golden)};
    if (kind == LayerKind::depth) depth_to_nearness(values);
    mark_non_finite(values, marks);
    if (values.image == values.golden) return;
    if (kind == LayerKind::depth) {
        mark_changed_nearness(values, origins, marks);
    } else if (kind == LayerKind::label) {
        mark_changed_labels(values, origins, marks);
    } else if (kind == LayerKind::normal || kind == LayerKind::albedo) {
        mark_changed_means(values, kind == LayerKind::normal ? 2 : 1, origins, marks);
    } else if (values.pair.mode_for(options) == CompareMode::threshold) {
        mark_over_thresholds(values, options, marks);
    } else {
        mark_changed_means(values, std::nullopt, origins, marks);
    }
}

/// Empty if they have no channel in common.
ChangeMarks mark_layer(const ImagePair& pair, const Layer& found, const Layer& wanted, const CompareOptions& options) {
    ChangeMarks marks;
    for (const std::string& channel : found.channels) {
        ChannelPair values{pair, channel_values(found, channel), channel_values(wanted, channel),
                           !found.needs_full_precision || !wanted.needs_full_precision};
        if (values.golden.empty()) continue;
        marks.resize(pair.image.pixel_count());
        mark_channel(std::move(values), kind_of(found), options, marks);
    }
    return marks;
}

}  // namespace

LayerVerdicts compare_layers(const ImagePair& pair, const CompareOptions& options) {
    const double percent = pair.mode_for(options) == CompareMode::threshold ? options.fail_percent : 0;
    LayerVerdicts verdicts;
    for (const Layer& found : pair.image.layers) {
        const Layer* wanted = pair.golden.find_layer(found.name);
        if (wanted == nullptr || kind_of(found) == LayerKind::noise || is_ignored(found, options)) continue;
        // Light groups and lobes have no variance of their own. Their sum is the picture, which has.
        if (kind_of(found) == LayerKind::light && pair.mode_for(options) != CompareMode::threshold) continue;
        const ChangeMarks marks = mark_layer(pair, found, *wanted, options);
        if (marks.empty()) continue;
        verdicts.marks.resize(marks.size());
        LayerVerdict verdict{.name = name_for_users(found), .changed = {}};
        for (std::size_t pixel = 0; pixel < marks.size(); ++pixel) {
            if (marks[pixel] == 0) continue;
            verdict.changed.add(static_cast<int>(pixel % pair.image.width), static_cast<int>(pixel / pair.image.width));
            verdicts.marks[pixel] = 1;
        }
        verdict.agree =
            static_cast<double>(verdict.changed.count) <= percent / 100 * static_cast<double>(pair.counted_pixels());
        verdicts.layers.push_back(std::move(verdict));
    }
    return verdicts;
}

std::vector<MissingLayer> find_missing_layers(const ImagePair& pair, const CompareOptions& options) {
    // A render that has not been saved holds layers as an EXR does.
    if (!pair.image.format_has_layers && !read_provenance(pair.image)) return {};
    std::vector<MissingLayer> missing;
    for (const Layer& wanted : pair.golden.layers) {
        if (kind_of(wanted) == LayerKind::noise || is_ignored(wanted, options)) continue;
        const Layer* found = pair.image.find_layer(wanted.name);
        std::vector<std::string> lost;
        for (const std::string& channel : wanted.channels) {
            if (found == nullptr || std::ranges::count(found->channels, channel) == 0) lost.push_back(channel);
        }
        if (lost.empty()) continue;
        if (lost.size() == wanted.channels.size()) lost.clear();
        missing.push_back({name_for_users(wanted), std::move(lost)});
    }
    return missing;
}

}  // namespace ibl
