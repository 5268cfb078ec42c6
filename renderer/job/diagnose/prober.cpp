#include "job/diagnose/prober.hpp"

#include <cmath>

#include <glm/trigonometric.hpp>

#include "ibl/error.hpp"
#include "job/shot/shot.hpp"
#include "scene/material_traits.hpp"
#include "scene/texel_values.hpp"

namespace ibl {
namespace {

std::shared_ptr<const TextureImage> root_of(const TextureImage& image) {
    BulkVector<std::uint8_t> roots(texel_bytes(TexelDepth::byte) * image.texel_count());
    image.read([&](std::span<const std::byte> texels) {
        for (std::size_t i = 0; i < image.texel_count(); ++i)
            set_texel(roots, TexelDepth::byte, i, glm::sqrt(glm::max(texel_value(texels, image.depth(), i), 0.0F)));
    });
    return std::make_shared<const TextureImage>(image.width(), image.height(), std::move(roots));
}

/// Our alpha is the roughness squared, so its root stands for an engine that does not square it.
std::vector<Material> with_roots_of_roughness(std::vector<Material> materials) {
    std::map<const TextureImage*, std::shared_ptr<const TextureImage>> roots;
    for (Material& material : materials) {
        material.set("roughness", std::sqrt(material.number("roughness")));
        const Texture* own = material.texture("roughness");
        if (own == nullptr || !own->image->tiles().empty()) continue;
        Texture texture = *own;
        std::shared_ptr<const TextureImage>& root = roots[texture.image.get()];
        texture.image = root = root ? root : root_of(*texture.image);
        material.set_texture("roughness", texture);
    }
    return materials;
}

}  // namespace

double zoomed_fov(const Camera& camera, double zoom) {
    return glm::degrees(2 * std::atan(zoom * std::tan(glm::radians(camera.fov) / 2)));
}

Prober::Prober(Engine& engine, const Scene& scene, const RenderOptions& options, const Observer& observer)
    : engine_(engine),
      scene_(scene),
      options_{.lanes = options.lanes, .texture = options.texture, .kernels = Kernels::general},
      observer_{.cancelled = observer.cancelled, .building = observer.building},
      map_(engine.map_for(scene.environment, options_, observer.warn)) {}

LoadedMap& Prober::mirrored_map() {
    if (mirrored_) return *mirrored_;
    Image texels = map_.on_device.image();
    for (int y = 0; y < texels.height; ++y) {
        const std::span row =
            std::span(texels.rgb).subspan(std::size_t{3} * y * texels.width, std::size_t{3} * texels.width);
        std::ranges::reverse(row);
        for (std::size_t i = 0; i < row.size(); i += 3) std::swap(row[i], row[i + 2]);
    }
    return mirrored_.emplace(
        load_map(engine_.device(), {std::move(texels), "the mirrored map", "mirrored"}, map_.request, observer_.warn));
}

Scene Prober::with_faults(const SceneFaults& faults, const glm::ivec2& size, int samples, bool occlusion) {
    Scene scene = scene_;
    Camera& camera = scene.camera;
    camera.fov = zoomed_fov(camera, faults.zoom);
    // Whatever rounding does to the film's shape, it shows the same view.
    camera.pixel_aspect *= static_cast<double>(scene.film.width) / scene.film.height * size.y / size.x;
    scene.film = {.width = size.x, .height = size.y, .filter = PixelFilter::box};
    scene.render.samples = samples;
    scene.render.multiscatter &= !faults.lacks_multiscatter;
    scene.render.occlusion &= occlusion;
    scene.environment.rotation += faults.rotation;
    scene.environment.visible &= !faults.hides_map;
    if (faults.takes_roughness_for_alpha) {
        if (unsquared_.empty()) unsquared_ = with_roots_of_roughness(scene.materials);
        scene.materials = unsquared_;
    }
    return scene;
}

Image Prober::render(const Scene& scene, bool mirrors_map) {
    Shot shot(scene, mirrors_map ? mirrored_map() : map_, false);
    shot.is_draft = true;
    shot.reports_light_cut = false;
    Rendered rendered = render_shot(engine_, shot, options_, observer_);
    if (rendered.interrupted) throw Interrupted("interrupted; there is no diagnosis");
    return std::move(rendered.image);
}

Image Prober::render(const SceneFaults& faults, const glm::ivec2& size, int samples, bool occlusion) {
    return render(with_faults(faults, size, samples, occlusion), faults.mirrors_map);
}

Renders Prober::render_range(const SceneFaults& faults, const glm::ivec2& size, int samples, double white) {
    // An engine clips a highlight before it is averaged with its neighbours, and its glass may have nothing to refract.
    Scene dimmest = with_faults(faults, size, samples, false);
    dimmest.render.clamp = std::min(dimmest.render.clamp.value_or(2 * white), 2 * white);
    for (Material& material : dimmest.materials) {
        if (is_clear(material)) material.set("color", 0);
    }
    return {render(faults, size, samples, true), render(faults, size, samples, false),
            render(dimmest, faults.mirrors_map)};
}

}  // namespace ibl
