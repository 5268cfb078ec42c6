#pragma once

#include <string>
#include <vector>

#include "compare/picture/change_map.hpp"
#include "drawing/lettering.hpp"

namespace ibl {

constexpr Paint layer_paint{165, 110, 255};

/// The false colours of one map, and the legend that explains them. They run from -1 through 0 to 1, nearly
/// logarithmic over two decades, and end at a round number that few of the map's changes exceed. FLIP's error
/// is perceptual already, and runs evenly from 0 to 1.
class ChangeScale {
public:
    /// The legend is drawn in dots, which are squares of `dot` pixels.
    ChangeScale(const ChangeMap& map, int dot);

    float position_of(float change) const;

    /// Blue for a loss and orange for a gain, lighter as they grow. Near 0 they fade into `backdrop`.
    static Paint paint_at(float position, const Paint& backdrop);

    /// In dots.
    glm::ivec2 legend_size() const;
    void draw_legend(DisplayImage& canvas, glm::ivec2 corner) const;

private:
    std::string label(double change) const;
    std::vector<double> ticks() const;
    int text_width(const std::string& text) const { return (lettering_.width_of(text) + dot_ - 1) / dot_; }
    int bar_width() const;
    void draw_bar(DisplayImage& canvas, glm::ivec2 corner) const;

    std::string caption_;
    std::string layers_;
    Quantity quantity_;
    int dot_;
    Lettering lettering_;
    bool is_narrow_;  ///< a small picture has room for three labels
    double end_ = 0;  ///< 0 if nothing has changed
};

}  // namespace ibl
