#pragma once

#include "ibl/compare.hpp"
#include "image/image.hpp"
#include "scene/scene.hpp"

// Makes a linear image fit to be compared with a PNG or a JPEG.
namespace ibl {

/// What becomes of the linear image's alpha.
enum class Coverage { as_alpha, over_black, left_out };

struct Development {
    double stops = 0;
    Tonemap tonemap = Tonemap::neutral;
    Coverage coverage = Coverage::as_alpha;
};

inline bool asks_to_develop(const CompareOptions& options) {
    return options.exposure || options.auto_exposure || options.tonemap;
}

constexpr std::string_view idle_development_warning =
    "--exposure and --tonemap have no effect unless one image is linear and the other a PNG or a JPEG";

/// Throws InputError.
Development development_for(const Image& linear, const Image& shown, const CompareOptions& options);

/// Turns `linear` into what reading its own PNG or JPEG would give, with the variance that it then has. `shown` has its
/// size, and gets that variance too: it may be as noisy, and cannot say.
void develop_like(Image& shown, const Development& development, Image& linear);

}  // namespace ibl
