#include "model/gltf/keyframes.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "model/gltf/accessor.hpp"

namespace ibl::gltf {
namespace {

Accessor times_of(const GltfDocument& document, const tinygltf::AnimationSampler& sampler) {
    Accessor times(document, sampler.input, "an animation's input", 1, 1);
    if (times.size() == 0) document.fail("an animation's input has no times");
    return times;
}

/// The keys on both sides of a time.
struct KeySpan {
    std::size_t first = 0;
    std::size_t second = 0;
    double seconds = 0;
    double share = 0;  ///< of the way
};

KeySpan span_at(const Accessor& times, double seconds) {
    // The times are floats, so a frame that is meant to lie on a key may lie just before it.
    const double rounded = static_cast<float>(seconds);
    const auto keys = std::views::iota(std::size_t{0}, times.size());
    const auto passed = static_cast<std::size_t>(
        std::ranges::partition_point(keys, [&](std::size_t key) { return times[key].x <= rounded; }) - keys.begin());
    if (passed == 0) return {};
    if (passed == times.size()) return {passed - 1, passed - 1};
    const double length = times[passed].x - times[passed - 1].x;
    return {passed - 1, passed, length, std::clamp((seconds - times[passed - 1].x) / length, 0.0, 1.0)};
}

/// `value(i)` is the sampler's ith output. A cubic key has three: the tangent before it, its value, and the one after.
template <class Value>
glm::dvec4 interpolated(std::string_view method, const KeySpan& span, bool is_rotation, const Value& value) {
    const double t = span.share;
    if (method == "CUBICSPLINE") {
        const double rise = t * t * (3 - 2 * t);
        return glm::mix(value(3 * span.first + 1), value(3 * span.second + 1), rise) +
               span.seconds * t * (1 - t) * ((1 - t) * value(3 * span.first + 2) - t * value(3 * span.second));
    }
    const glm::dvec4 from = value(span.first);
    const glm::dvec4 to = value(span.second);
    if (method == "STEP" || t == 0) return from;
    if (!is_rotation) return glm::mix(from, to, t);
    const auto turn = [](const glm::dvec4& q) { return glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)); };
    const glm::dquat between = glm::slerp(turn(from), turn(to), t);
    return {between.x, between.y, between.z, between.w};
}

/// glTF forbids a matrix on a node that is animated, but exporters write it.
void split_matrix(tinygltf::Node& node) {
    if (node.matrix.size() != 16) return;
    const std::vector<double> values = std::exchange(node.matrix, {});
    glm::dmat3 axes;
    for (int i = 0; i < 9; ++i) axes[i / 3][i % 3] = values[i / 3 * 4 + i % 3];
    const double sign = glm::determinant(axes) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double length = node.scale.emplace_back(sign * glm::length(axes[axis]));
        axes[axis] = length != 0 ? axes[axis] / length : glm::dmat3(1)[axis];
    }
    const glm::dquat turn = glm::quat_cast(axes);
    node.rotation = {turn.x, turn.y, turn.z, turn.w};
    node.translation = {values[12], values[13], values[14]};
}

bool sets_transform(const tinygltf::AnimationChannel& channel) {
    const std::string& path = channel.target_path;
    return channel.target_node >= 0 && (path == "translation" || path == "rotation" || path == "scale");
}

void play(const GltfDocument& document, const tinygltf::AnimationSampler& sampler, const std::string& path,
          double seconds, tinygltf::Node& node) {
    const std::string& method = sampler.interpolation;
    if (method != "LINEAR" && method != "STEP" && method != "CUBICSPLINE")
        document.fail(fmt::format("the interpolation {} is not LINEAR, STEP or CUBICSPLINE", in_quotes(method)));
    const int components = path == "weights" ? 1 : path == "rotation" ? 4 : 3;
    const Accessor times = times_of(document, sampler);
    const Accessor values(document, sampler.output, "an animation's output", components, components);
    const std::size_t in_key = values.size() / times.size() / (method == "CUBICSPLINE" ? 3 : 1);
    if (in_key == 0)
        document.fail(
            fmt::format("an animation of a {} has {} values for {} times", path, values.size(), times.size()));
    const KeySpan span = span_at(times, seconds);
    if (path == "weights") {
        node.weights.resize(in_key);
        for (std::size_t target = 0; target < in_key; ++target) {
            node.weights[target] =
                interpolated(method, span, false, [&](std::size_t i) { return values[i * in_key + target]; }).x;
        }
        return;
    }
    const glm::dvec4 value = interpolated(method, span, components == 4, [&](std::size_t i) { return values[i]; });
    split_matrix(node);
    std::vector<double>& numbers = path == "rotation" ? node.rotation : path == "scale" ? node.scale : node.translation;
    numbers = {value.x, value.y, value.z, value.w};
    numbers.resize(static_cast<std::size_t>(components));
}

double length_of(const GltfDocument& document, const tinygltf::Animation& clip) try {
    double seconds = 0;
    for (const tinygltf::AnimationSampler& sampler : clip.samplers) {
        const Accessor times = times_of(document, sampler);
        if (const double last = times[times.size() - 1].x; std::isfinite(last)) seconds = std::max(seconds, last);
    }
    return seconds;
} catch (const InputError&) {
    return 0;
}

}  // namespace

std::vector<Model::Clip> list_clips(const GltfDocument& document) {
    std::vector<Model::Clip> clips;
    for (const tinygltf::Animation& clip : document.content().animations)
        clips.push_back({clip.name.empty() ? std::to_string(clips.size()) : clip.name, length_of(document, clip)});
    return clips;
}

std::vector<tinygltf::Node> nodes_at(const GltfDocument& document, const tinygltf::Animation& clip, double seconds) {
    std::vector<tinygltf::Node> nodes = document.content().nodes;
    for (const tinygltf::AnimationChannel& channel : clip.channels) {
        if (!sets_transform(channel) && (channel.target_node < 0 || channel.target_path != "weights")) continue;
        document.at(nodes, channel.target_node, "node");
        play(document, document.at(clip.samplers, channel.sampler, "animation sampler"), channel.target_path, seconds,
             nodes[static_cast<std::size_t>(channel.target_node)]);
    }
    return nodes;
}

std::vector<bool> nodes_moved_by(const GltfDocument& document, const tinygltf::Animation& clip) {
    const std::vector<tinygltf::Node>& nodes = document.content().nodes;
    std::vector<bool> is_moved(nodes.size());
    std::vector<int> waiting;
    for (const tinygltf::AnimationChannel& channel : clip.channels) {
        if (sets_transform(channel)) waiting.push_back(channel.target_node);
    }
    while (!waiting.empty()) {
        const int node = waiting.back();
        waiting.pop_back();
        const std::vector<int>& children = document.at(nodes, node, "node").children;
        if (is_moved[static_cast<std::size_t>(node)]) continue;
        is_moved[static_cast<std::size_t>(node)] = true;
        waiting.insert(waiting.end(), children.begin(), children.end());
    }
    return is_moved;
}

bool is_morphed_by(const tinygltf::Animation& clip, int node) {
    return std::ranges::any_of(clip.channels, [&](const tinygltf::AnimationChannel& channel) {
        return channel.target_node == node && channel.target_path == "weights";
    });
}

}  // namespace ibl::gltf
