#include "job/finishing.hpp"

#include <nlohmann/json.hpp>

#include "render/first_surfaces.hpp"
#include "render/variance.hpp"

namespace ibl {
namespace {

void add_surface_layers(FirstSurfaces seen, const LayerChoice& wanted, const Scene& scene, Image& image) {
    if (wanted.albedo) image.layers.push_back({"albedo", {"albedo.R", "albedo.G", "albedo.B"}, std::move(seen.albedo)});
    if (wanted.normal) image.layers.push_back({"normal", {"normal.X", "normal.Y", "normal.Z"}, std::move(seen.normal)});
    if (wanted.depth) image.layers.push_back({"Z", {"Z"}, std::move(seen.depth), true});
    if (!wanted.id) return;
    image.layers.push_back({"id", {"id"}, std::move(seen.id), true});
    nlohmann::json names = nlohmann::json::object();
    for (const ObjectName& object : scene.names) names[std::to_string(object.id)] = object.name;
    image.attributes["ibl:objectNames"] = names.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

bool finish_picture(const Stage& on_device, const Scene& scene, const RenderRequest& request, Image& image,
                    const Observer& observer) {
    const auto samples = static_cast<unsigned>(scene.render.samples);
    const LayerChoice& wanted = request.layers;
    if (wanted.albedo || wanted.normal || wanted.depth || wanted.id) {
        FirstSurfaces seen = trace_first_surfaces(on_device, samples, SurfaceUse::layers, observer);
        if (observer.cancelled()) return false;
        add_surface_layers(std::move(seen), wanted, scene, image);
    }
    if (request.denoiser) {
        const FirstSurfaces guides = trace_first_surfaces(on_device, samples, SurfaceUse::denoiser_guides, observer);
        if (observer.cancelled()) return false;
        request.denoiser->denoise(image, guides.albedo, guides.normal);
    }
    // The variance is that of the raw samples.
    if (request.denoiser || !wanted.variance) remove_variance_layers(image);
    return true;
}

}  // namespace ibl
