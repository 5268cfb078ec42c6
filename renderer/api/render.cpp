#include "ibl/render.hpp"

#include <utility>

#include "api/contents.hpp"
#include "compute/matmul.hpp"
#include "compute/reduction.hpp"
#include "core/version.hpp"
#include "job/outputs.hpp"
#include "job/renderer.hpp"
#include "post/exposure.hpp"

namespace ibl {
namespace {

Observer with_defaults(const Observer& given) {
    Observer observer{.warn = or_silence(given.warn)};
    if (given.progress) observer.progress = given.progress;
    if (given.cancelled) observer.cancelled = given.cancelled;
    return observer;
}

}  // namespace

std::string_view library_version() { return version(); }

struct Renderer::State {
    explicit State(std::string_view spec) : device(spec) {}
    Device device;
};

Renderer::Renderer(std::string_view device)
    : state_(std::make_unique<State>(device.empty() ? default_device_spec() : std::string(device))) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;

std::string Renderer::device_name() const { return state_->device.info().name; }

Picture Renderer::render(const LoadedScene& scene, const Observer& observer, const LayerChoice& layers) {
    const Scene& loaded = scene.content().scene;
    const Observer whole = with_defaults(observer);
    LoadedMap map = load_map(state_->device, read_map(loaded.environment, whole.warn), {}, whole.warn);
    Rendered rendered = render_scene(state_->device, loaded, map, {.layers = layers}, whole);
    return Picture(std::make_shared<Picture::Content>(
        Picture::Content{std::move(rendered.image), loaded.film, rendered.interrupted}));
}

void Renderer::save(const Picture& picture, const std::filesystem::path& file, const WarningSink& warn) {
    const auto& [image, film, cancelled] = picture.content();
    const bool is_metered = !film.exposure && !is_linear(output_format(file));
    const double stops = is_metered ? measure_exposure(state_->device, image).auto_stops : film.exposure.value_or(0);
    write_output(state_->device, file, image, {.stops = stops, .tonemap = film.tonemap}, Precision::full,
                 or_silence(warn));
}

void Renderer::multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, MatmulShape shape) {
    ibl::multiply(state_->device, a, b, c, shape);
}

Reduction Renderer::reduce(const Expression& expression, std::size_t count, std::span<const float> a,
                           std::span<const float> c) {
    return ibl::reduce(state_->device, expression, count, a, c);
}

}  // namespace ibl
