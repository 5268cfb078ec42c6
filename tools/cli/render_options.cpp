#include "cli/render_options.hpp"

#include <map>
#include <ranges>
#include <sstream>

#include <fmt/format.h>

#include "core/numbers.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

std::string as_typed(const Use& use) { return fmt::format("--{} {}", use.name, use.value); }

/// An option that changes the scene is an override, so the loader checks it as it checks the file.
auto sets_key(const char* path, bool value_is_text = false) {
    return [=](const Use& use, JobOptions& job) {
        job.overrides.push_back({path, use.value, as_typed(use), value_is_text});
    };
}

void set_size(const Use& use, JobOptions& job) {
    const std::size_t times = use.value.find_first_of("xX");
    if (times == std::string::npos) throw InputError(as_typed(use) + ": expected WIDTHxHEIGHT, such as 1920x1080");
    job.overrides.push_back({"film.width", use.value.substr(0, times), as_typed(use)});
    job.overrides.push_back({"film.height", use.value.substr(times + 1), as_typed(use)});
}

void set_any_key(const Use& use, JobOptions& job) {
    const std::size_t equals = use.value.find('=');
    if (equals == std::string::npos) throw InputError(as_typed(use) + ": expected PATH=VALUE, such as camera.fov=30");
    job.overrides.push_back({use.value.substr(0, equals), use.value.substr(equals + 1), as_typed(use)});
}

LayerChoice read_layers(const std::string& list) {
    LayerChoice layers;
    const std::map<std::string_view, bool*> known = {{"variance", &layers.variance},
                                                     {"albedo", &layers.albedo},
                                                     {"normal", &layers.normal},
                                                     {"depth", &layers.depth},
                                                     {"id", &layers.id}};
    std::istringstream names(lower_case(list));
    for (std::string name; std::getline(names >> std::ws, name, ',');) {
        const auto layer = known.find(name);
        if (layer == known.end()) {
            throw InputError(fmt::format("--layers {}: \"{}\" is not one of {}", list, name,
                                         fmt::join(std::views::keys(known), ", ")));
        }
        *layer->second = true;
    }
    return layers;
}

SampleRange read_range(std::string_view text) {
    const std::size_t colon = text.find(':');
    const auto first = parse_whole_text<unsigned>(text.substr(0, colon));
    const auto end = parse_whole_text<unsigned>(text.substr(colon + 1));
    if (colon != std::string_view::npos && first && end) return {*first, *end};
    throw InputError(fmt::format("--sample-range {}: expected A:B with A below B, such as 0:32", text));
}

}  // namespace

Option device_option() {
    return {"device", "SPEC", "gpu, cpu, an index from `devices` or part of a name (also IBL_DEVICE)", {"gpu", "cpu"}};
}

Option tonemap_option() {
    return {"tonemap", "CURVE", "For PNG and JPEG: neutral, agx, aces or clip", {"neutral", "agx", "aces", "clip"}};
}

Renderer renderer_for(const Arguments& arguments) { return Renderer::on_demand(arguments.text("device").value_or("")); }

OptionTable<JobOptions> job_table() {
    return {
        {{"samples", "N", "Samples for each pixel"}, sets_key("render.samples")},
        {{"size", "WxH", "The picture's size in pixels"}, set_size},
        {{"seed", "N", "Another seed gives other noise"}, sets_key("render.seed")},
        {{"environment", "FILE", "Light the scene with this map"}, sets_key("environment.file", true)},
        {{"variant", "NAME", "Show this material variant of the model"}, sets_key("objects.*.variant", true)},
        {{"camera", "NAME|INDEX", "Look through this camera of the model"}, sets_key("objects.*.camera", true)},
        {{"set", "PATH=VALUE", "Override any value of the scene, such as objects.0.radius=2"}, set_any_key},
        {{"exposure", "auto|STOPS", "For PNG and JPEG: meter the picture, or multiply by 2^STOPS", {"auto"}},
         sets_key("film.exposure")},
        {tonemap_option(), sets_key("film.tonemap")},
        {{"backplate", "FILE", "For PNG and JPEG: hide the map and lay the render over this photograph"},
         [](const Use& use, JobOptions& job) { job.save.backplate = use.path(); }},
        {{"layers",
          "LIST",
          "Extra EXR layers, with commas: variance, albedo, normal, depth, id",
          {"variance", "albedo", "normal", "depth", "id"}},
         [](const Use& use, JobOptions& job) { job.render.layers = read_layers(use.text()); }},
        {{"sample-range", "A:B", "Only samples A to B-1, for `merge`"},
         [](const Use& use, JobOptions& job) { job.render.range = read_range(use.text()); }},
        {{"time-limit", "SECONDS", "Stop rendering by then, with fewer samples"},
         [](const Use& use, JobOptions& job) { job.render.time_limit = use.number(0.001, 1e9); }},
        {{"noise", "T", "Stop each pixel at this relative error; --samples is then the most"},
         [](const Use& use, JobOptions& job) { job.render.noise = use.number(1e-6, 1); }},
        {{"denoise", "", "Denoise with Intel Open Image Denoise"},
         [](const Use&, JobOptions& job) { job.render.denoise = true; }},
        {{"checkpoint", "FILE", "Save progress there, and resume from it"},
         [](const Use& use, JobOptions& job) { job.render.checkpoint = use.path(); }},
        {{"half", "", "Write 16-bit EXR"}, [](const Use&, JobOptions& job) { job.save.precision = Precision::half; }},
        {{"lanes", "N", "Force 1, 8 or 16 paths for each work-item", {"1", "8", "16"}},
         [](const Use& use, JobOptions& job) { job.render.lanes = std::stoi(use.choice()); }},
        {{"texture", "KIND", "Force the map into an image or a buffer", {"image", "buffer"}},
         [](const Use& use, JobOptions& job) {
             job.render.texture = use.choice() == "image" ? MapTexture::image : MapTexture::buffer;
         }},
    };
}

}  // namespace ibl::cli
