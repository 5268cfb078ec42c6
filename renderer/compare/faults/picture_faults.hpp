#pragma once

#include <array>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "scene/scene.hpp"

/// What an engine may do differently between its radiance and its screenshot.
namespace ibl {

/// three.js and those that follow it expose by 1 / 0.6 before ACES.
enum class Curve { ours, bright_aces, reinhard };
constexpr double bright_aces_gain = 1 / 0.6;

/// How many times the sRGB curve is applied.
enum class Encoding { never, once, twice };

/// A gain nearer to 1 is no fault.
constexpr double least_gain = 1.1;

struct PictureFaults {
    bool flips_rows = false;
    bool flips_columns = false;
    std::array<int, 3> channels{0, 1, 2};  ///< ours for each of the screenshot's
    Encoding encoding = Encoding::once;
    Curve curve = Curve::ours;
    Tonemap tonemap = Tonemap::clip;  ///< if it is one of ours
    double gain = 1;
};

enum class PictureFault { flip_vertical, flip_horizontal, channels, encoding, tonemap, gain };
inline constexpr std::array picture_faults{PictureFault::flip_vertical, PictureFault::flip_horizontal,
                                           PictureFault::channels,      PictureFault::encoding,
                                           PictureFault::tonemap,       PictureFault::gain};

/// Whether `faults` depart from `sound` in that.
bool has_fault(const PictureFaults& faults, PictureFault kind, const PictureFaults& sound);

/// Such as `BGR`.
std::string order_of_channels(const PictureFaults& faults);
std::string name_of_curve(const PictureFaults& faults);

/// As a clause, whose subject is the picture.
std::string describe_fault(const PictureFaults& faults, PictureFault kind);

/// Values as a screen gets them, from 0 to 1, premultiplied by the alpha that follows them.
struct Screen {
    glm::ivec2 size{0};
    std::vector<glm::vec4> pixels;

    const glm::vec4& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * size.x + x]; }
};

/// With the gain, the curve and the encoding.
Screen toned(const Image& radiance, double exposure, const PictureFaults& faults);

/// With the flips and the channels, and over a `backdrop`.
Screen arranged(const Screen& screen, const PictureFaults& faults, const Color& backdrop);

/// Each pixel is the mean of two by two.
Screen halved(const Screen& screen);

/// Each pixel is the mean of those that it covers. It has no layers.
Image resized(const Image& image, glm::ivec2 size);

/// The same shape with about so many pixels, and even sides.
glm::ivec2 size_with(const glm::ivec2& size, double pixels);

}  // namespace ibl
