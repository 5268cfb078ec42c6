#pragma once

#include <memory>
#include <string>

#include "drawing/canvas.hpp"

namespace ibl {

/// Draws text of any script with the system's fonts, through Pango.
class Lettering {
public:
    explicit Lettering(int letter_pixels);

    int line_height() const { return 3 * letter_pixels_ / 2; }

    /// One line, centred in `width` and shortened to fit. False if no font has one of its letters.
    bool write(DisplayImage& canvas, glm::ivec2 top_left, int width, const std::string& text, const Paint& paint) const;

    /// In white, and whole. `top` is the middle of the capitals' upper edge.
    void write_centred(DisplayImage& canvas, glm::ivec2 top, const std::string& text) const;

    int width_of(const std::string& text) const;

private:
    int letter_pixels_;
    std::shared_ptr<void> context_;
};

}  // namespace ibl
