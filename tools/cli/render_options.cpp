#include "cli/render_options.hpp"

#include <map>
#include <ranges>
#include <sstream>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl::cli {
namespace {

/// Options that change the scene all become overrides, so the loader checks them as it checks the file.
void add_overrides(const Arguments::Given& option, std::vector<Override>& overrides) {
    const std::map<std::string_view, std::string> paths = {{"samples", "render.samples"},
                                                           {"seed", "render.seed"},
                                                           {"exposure", "film.exposure"},
                                                           {"tonemap", "film.tonemap"}};
    const auto& [name, value] = option;
    const std::string origin = fmt::format("--{} {}", name, value);
    if (const auto path = paths.find(name); path != paths.end()) {
        overrides.push_back({path->second, value, origin});
    } else if (name == "environment") {
        overrides.push_back({"environment.file", value, origin, true});
    } else if (name == "size") {
        const std::size_t times = value.find_first_of("xX");
        if (times == std::string::npos) throw InputError(origin + ": expected WIDTHxHEIGHT, such as 1920x1080");
        overrides.push_back({"film.width", value.substr(0, times), origin});
        overrides.push_back({"film.height", value.substr(times + 1), origin});
    } else if (name == "set") {
        const std::size_t equals = value.find('=');
        if (equals == std::string::npos) throw InputError(origin + ": expected PATH=VALUE, such as camera.fov=30");
        overrides.push_back({value.substr(0, equals), value.substr(equals + 1), origin});
    }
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

RenderRequest read_request(const Arguments& arguments) {
    RenderRequest request{.layers = read_layers(arguments.text("layers").value_or("")),
                          .time_limit = arguments.number("time-limit", 0.001, 1e9),
                          .noise = arguments.number("noise", 1e-6, 1),
                          .checkpoint = arguments.path("checkpoint")};
    if (const auto range = arguments.text("sample-range")) {
        request.range = parse_sample_range(*range);
        if (!request.range)
            throw InputError(fmt::format("--sample-range {}: expected A:B with A below B, such as 0:32", *range));
    }
    if (request.range && (request.noise || arguments.has("denoise"))) {
        throw InputError(
            "--sample-range makes parts for `merge`, which needs raw, even samples: leave out --noise and --denoise");
    }
    if (arguments.has("denoise")) request.denoiser = std::make_shared<Denoiser>();
    return request;
}

}  // namespace

Option device_option() {
    return {"device", "SPEC", "gpu, cpu, an index from `devices` or part of a name (also IBL_DEVICE)", {"gpu", "cpu"}};
}

std::string device_spec(const Arguments& arguments) { return arguments.text("device").value_or(default_device_spec()); }

std::vector<Option> with_render_options(std::vector<Option> own) {
    const std::vector<Option> shared = {
        {"samples", "N", "Samples for each pixel"},
        {"size", "WxH", "The picture's size in pixels"},
        {"seed", "N", "Another seed gives other noise"},
        {"environment", "FILE", "Light the scene with this map"},
        {"set", "PATH=VALUE", "Override any value of the scene, such as objects.0.radius=2"},
        {"exposure", "auto|STOPS", "For PNG and JPEG: meter the picture, or multiply by 2^STOPS", {"auto"}},
        {"tonemap", "CURVE", "For PNG and JPEG: neutral, agx, aces or clip", {"neutral", "agx", "aces", "clip"}},
        {"backplate", "FILE", "For PNG and JPEG: hide the map and lay the render over this photograph"},
        {"layers",
         "LIST",
         "Extra EXR layers, with commas: variance, albedo, normal, depth, id",
         {"variance", "albedo", "normal", "depth", "id"}},
        {"sample-range", "A:B", "Only samples A to B-1, for `merge`"},
        {"time-limit", "SECONDS", "Stop rendering by then, with fewer samples"},
        {"noise", "T", "Stop each pixel at this relative error; --samples is then the most"},
        {"denoise", "", "Denoise with Intel Open Image Denoise"},
        {"checkpoint", "FILE", "Save progress there, and resume from it"},
        {"half", "", "Write 16-bit EXR"},
        device_option(),
        {"lanes", "N", "Force 1, 8 or 16 paths for each work-item", {"1", "8", "16"}},
        {"texture", "KIND", "Force the map into an image or a buffer", {"image", "buffer"}},
    };
    own.insert(own.end(), shared.begin(), shared.end());
    return own;
}

RenderOptions read_render_options(const Arguments& arguments, bool writes_for_screens, Console& console) {
    RenderOptions options{.device = device_spec(arguments),
                          .request = read_request(arguments),
                          .precision = arguments.has("half") ? Precision::half : Precision::full};
    for (const Arguments::Given& option : arguments.in_order()) add_overrides(option, options.overrides);
    if (arguments.has("backplate") && writes_for_screens) {
        options.backplate = arguments.path("backplate");
        options.overrides.push_back({"environment.visible", "false", "--backplate"});
    } else if (arguments.has("backplate")) {
        console.warn("--backplate has no effect, as no output is a PNG or a JPEG");
    }
    if (const auto lanes = arguments.choice("lanes", {"1", "8", "16"})) options.form.lanes = std::stoi(*lanes);
    if (const auto texture = arguments.choice("texture", {"image", "buffer"})) {
        options.form.storage = *texture == "image" ? MapStorage::image : MapStorage::buffer;
    }
    return options;
}

}  // namespace ibl::cli
