#include "job/shot/finishing.hpp"

#include <algorithm>

#include "ibl/error.hpp"
#include "image/light_layers.hpp"
#include "image/lobe_layers.hpp"
#include "job/shot/surface_layers.hpp"
#include "render/variance.hpp"
#include "scene/background.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace {

void denoise(const Denoiser& denoiser, const Scene& scene, const FirstSurfaces& surfaces, Image& image,
             const Observer& observer) {
    const BulkVector<float> albedo = values_of(surfaces, &kernel::FirstSurface::albedo);
    const BulkVector<float> normal = values_of(surfaces, &kernel::FirstSurface::normal);
    const Denoiser::Guides guides{albedo, normal, observer.cancelled};
    denoiser.denoise(image, guides);
    std::vector<Layer*> parts = light_layers_of(image);
    std::ranges::copy(lobe_layers_of(image), std::back_inserter(parts));
    for (Layer* layer : parts) {
        if (std::ranges::all_of(layer->values, [](float value) { return value == 0; })) continue;
        Image alone{.width = image.width, .height = image.height, .rgb = layer->values, .alpha = image.alpha};
        denoiser.denoise(alone, guides);
        layer->values = std::move(alone.rgb);
    }
    if (has_noisy_alpha(scene)) denoiser.denoise_alpha(image, guides);
}

}  // namespace

bool add_layers_and_denoise(Engine& engine, const Stage& stage, const Scene& scene, const RenderOptions& options,
                            bool is_expendable, Rendered& rendered, const Observer& observer) {
    Image& image = rendered.image;
    const auto samples = static_cast<unsigned>(scene.render.samples);
    const LayerChoice& wanted = options.layers;
    const PixelRegion whole{0, 0, image.width, image.height};
    if (wants_surfaces(options)) {
        const FirstSurfaces seen =
            trace_first_surfaces(stage, samples, SurfaceUse::layers, options.region.value_or(whole), observer);
        if (observer.cancelled()) return false;
        add_surface_layers(seen, options, scene, stage, image);
    }
    if (options.denoise) {
        const FirstSurfaces guides = trace_first_surfaces(stage, samples, SurfaceUse::denoiser_guides, whole, observer);
        if (observer.cancelled()) return false;
        try {
            denoise(engine.denoiser(), scene, guides, image, is_expendable ? observer : Observer());
            if (is_expendable && observer.cancelled()) return false;
        } catch (const DeviceError& error) {
            rendered.denoiser_fault = error.what();
        }
    }
    // The variance is that of the raw samples.
    if (options.denoise || !wanted.variance) remove_variance_layers(image);
    return true;
}

}  // namespace ibl
