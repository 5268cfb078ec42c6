#pragma once

#include <functional>
#include <string>

#include <glm/vec2.hpp>

#include "render/kernel_form.hpp"

namespace ibl::test {

/// Renders the text of a scene file. Each new combination of form and `Features` costs a build of some seconds.
Image render(const std::string& scene, const KernelFormRequest& form = {});

/// The same with `map` for the texels of the scene's environment.
Image render_under(Image map, const std::string& scene, const KernelFormRequest& form = {});

/// An image of `color` at each pixel's centre; its argument runs from (0, 0) at the top left to (1, 1).
Image paint(int width, int height, const std::function<Color(glm::dvec2 uv)>& color);

/// The direction that the default layout puts at `uv`.
glm::dvec3 direction_at(glm::dvec2 uv);

/// A map of the colour 1 + direction, so that a pixel tells where its ray went.
Image compass_map();

Color pixel(const Image& image, int x, int y);
Color mean(const Image& image);

/// In any channel; infinite if a value is not a number.
float difference(const Color& a, const Color& b);
float largest_difference(const Image& image, const Color& expected);
float largest_difference(const Image& image, const Image& expected);

}  // namespace ibl::test
