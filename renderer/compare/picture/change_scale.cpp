#include "compare/picture/change_scale.hpp"

#include <array>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "core/text.hpp"

namespace ibl {
namespace {

constexpr double scale_range = 100;
constexpr int narrow_picture = 400;  // in dots, like the next four
constexpr int letter_size = 9;
constexpr int legend_margin = 3;
constexpr int legend_line = 10;
constexpr int bar_height = 5;

/// The least of 1, 2, 5, 10 and so on that `value` does not exceed, rounding aside.
double round_up(double value) {
    const double decade = std::pow(10.0, std::floor(std::log10(value)));
    for (const double factor : {1, 2, 5}) {
        if (value <= 1.001 * factor * decade) return factor * decade;
    }
    return 10 * decade;
}

/// A few glints must not push all else to the faint end.
double end_of_scale(const ChangeMap& map) {
    if (map.quantity == Quantity::flip) return 1;
    std::vector<float> sizes;
    const bool any_failed = std::ranges::find(map.findings, Finding::failed) != map.findings.end();
    for (std::size_t pixel = 0; pixel < map.changes.size(); ++pixel) {
        if (map.changes[pixel] == 0 || (any_failed && map.findings[pixel] != Finding::failed)) continue;
        sizes.push_back(std::abs(map.changes[pixel]));
    }
    if (sizes.empty()) return 0;
    const auto high = sizes.end() - 1 - std::ssize(sizes) / 200;
    std::ranges::nth_element(sizes, high);
    return round_up(map.quantity == Quantity::share ? std::min(*high, 1.0F) : *high);
}

std::string shortened(const std::string& names) {
    constexpr std::size_t longest = 22;
    const std::u32string characters = characters_of(names);
    if (characters.size() <= longest) return names;
    std::string start;
    for (const char32_t character : characters.substr(0, longest - 3)) start += character_text(character);
    return start + "...";
}

}  // namespace

ChangeScale::ChangeScale(const ChangeMap& map, int dot)
    : caption_(map.caption),
      layers_(shortened(map.failed_layers)),
      quantity_(map.quantity),
      dot_(dot),
      lettering_(letter_size * dot),
      is_narrow_(map.width / dot < narrow_picture),
      end_(end_of_scale(map)) {}

float ChangeScale::position_of(float change) const {
    if (change == 0 || end_ == 0) return 0;
    if (quantity_ == Quantity::flip) return std::clamp(change, 0.0F, 1.0F);
    const double share = std::min(std::abs(change) / end_, 1.0);
    return std::copysign(static_cast<float>(std::log1p((scale_range - 1) * share) / std::log(scale_range)), change);
}

Paint ChangeScale::paint_at(float position, const Paint& backdrop) {
    using Ramp = std::array<Paint, 5>;
    const Ramp losses{{backdrop, {45, 55, 190}, {30, 115, 255}, {85, 180, 255}, {175, 230, 255}}};
    const Ramp gains{{backdrop, {175, 35, 25}, {240, 85, 15}, {255, 160, 25}, {255, 235, 110}}};
    const Ramp& ramp = position < 0 ? losses : gains;
    const float along = 4 * std::abs(position);
    const std::size_t below = std::min<std::size_t>(static_cast<std::size_t>(along), 3);
    return glm::mix(ramp[below], ramp[below + 1], along - static_cast<float>(below));
}

std::string ChangeScale::label(double change) const {
    if (change == 0 || quantity_ == Quantity::flip) return fmt::format("{:g}", change);
    return quantity_ == Quantity::share ? fmt::format("{:+g}%", 100 * change) : fmt::format("{:+g}", change);
}

std::vector<double> ChangeScale::ticks() const {
    if (is_narrow_) return quantity_ == Quantity::flip ? std::vector{0.0, 0.5, 1.0} : std::vector{-end_, 0.0, end_};
    if (quantity_ == Quantity::flip) return {0, 0.25, 0.5, 0.75, 1};
    return {-end_, -end_ / 10, 0, end_ / 10, end_};
}

int ChangeScale::bar_width() const {
    int widest_label = 0;
    for (const double tick : ticks()) widest_label = std::max(widest_label, text_width(label(tick)));
    return std::max((is_narrow_ ? 2 : 6) * widest_label + 20, text_width(caption_));
}

glm::ivec2 ChangeScale::legend_size() const {
    glm::ivec2 size(text_width(caption_), legend_line - 2);
    if (end_ > 0) size = {bar_width(), 2 * legend_line + bar_height};
    if (!layers_.empty()) size = {std::max(size.x, text_width(layers_) + 2 * legend_line), size.y + legend_line};
    return size + 2 * legend_margin;
}

void ChangeScale::draw_legend(DisplayImage& canvas, glm::ivec2 corner) const {
    const auto at = [&](int x, int y) { return corner + dot_ * glm::ivec2(x, y); };
    const glm::ivec2 size = legend_size();
    fill(canvas, corner, at(size.x, size.y), paints::black);
    lettering_.write_centred(canvas, at(size.x / 2, legend_margin), caption_);
    if (end_ > 0) draw_bar(canvas, at((size.x - bar_width()) / 2, legend_margin));
    if (layers_.empty()) return;
    const int top = size.y - legend_margin - 8;
    const int left = (size.x - text_width(layers_)) / 2 - legend_line;
    fill(canvas, at(left, top), at(left + 7, top + 7), layer_paint);
    lettering_.write_centred(canvas, at(size.x / 2, top), layers_);
}

void ChangeScale::draw_bar(DisplayImage& canvas, glm::ivec2 corner) const {
    const auto at = [&](int x, int y) { return corner + dot_ * glm::ivec2(x, y); };
    const int width = bar_width();
    constexpr int foot = legend_line + bar_height;
    const float start = position_of(static_cast<float>(ticks().front()));
    const float stride = (1 - start) / static_cast<float>(width - 1);
    for (int x = 0; x < width; ++x) {
        const float position = start + stride * static_cast<float>(x);
        fill(canvas, at(x, legend_line), at(x + 1, foot), paint_at(position, Paint(64)));
    }
    for (const double change : ticks()) {
        const auto x = static_cast<int>(std::lround((position_of(static_cast<float>(change)) - start) / stride));
        const int half = text_width(label(change)) / 2;
        fill(canvas, at(x, foot), at(x + 1, foot + 2), paints::white);
        lettering_.write_centred(canvas, at(std::clamp(x, half, width - half), foot + 3), label(change));
    }
}

}  // namespace ibl
