#include "cli/render_options.hpp"

#include <algorithm>
#include <ranges>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/layer_table.hpp"
#include "core/limits.hpp"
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

void set_material(const Use& use, JobOptions& job) {
    const std::size_t equals = use.value.rfind('=');
    const std::string path = equals == std::string::npos
                                 ? "objects.*.material"
                                 : fmt::format("objects.*.edit.{}.preset", use.value.substr(0, equals));
    job.overrides.push_back({path, use.value.substr(equals + 1), as_typed(use), true});
}

void set_exposure(const Use& use, SaveOptions& to) {
    to.auto_exposure = lower_case(use.text()) == "auto";
    if (!to.auto_exposure) to.exposure = use.number(-limits::stops, limits::stops);
}

std::vector<std::string> layer_names() {
    const auto names = std::views::transform(layer_table, &LayerRow::name);
    return {names.begin(), names.end()};
}

void read_layers(const std::string& list, RenderOptions& options) {
    for (const LayerRow& row : layer_table) row.flag(options) = false;
    std::istringstream names(lower_case(list));
    for (std::string name; std::getline(names >> std::ws, name, ',');) {
        const LayerRow* row = find_layer_row(name);
        if (row == nullptr) {
            std::vector<std::string> known = layer_names();
            std::ranges::sort(known);
            throw InputError(fmt::format("--layers {}: \"{}\" is not one of {}", list, name, fmt::join(known, ", ")));
        }
        row->flag(options) = true;
    }
}

/// Exactly `count` numbers with commas between them.
template <class Number>
std::vector<Number> read_numbers(const Use& use, std::size_t count, std::string_view expected) {
    std::vector<Number> numbers;
    std::istringstream words(use.value + ',');
    for (std::string word; std::getline(words >> std::ws, word, ',');) {
        const std::optional<Number> number = parse_whole_text<Number>(word);
        if (!number) throw InputError(fmt::format("{}: expected {}", as_typed(use), expected));
        numbers.push_back(*number);
    }
    if (numbers.size() != count) throw InputError(fmt::format("{}: expected {}", as_typed(use), expected));
    return numbers;
}

void set_view(const Use& use, JobOptions& job) {
    const std::vector<double> angles = read_numbers<double>(use, 2, "AZIMUTH,ELEVATION in degrees, such as 30,15");
    job.overrides.push_back({"camera.orbit", fmt::format("[{}]", fmt::join(angles, ",")), as_typed(use)});
}

void set_region(const Use& use, JobOptions& job) {
    const std::vector<int> numbers =
        read_numbers<int>(use, 4, "X,Y,WIDTH,HEIGHT in pixels from the top left, such as 0,0,64,64");
    job.render.region = {numbers[0], numbers[1], numbers[2], numbers[3]};
}

SampleRange read_range(std::string_view text) {
    const std::size_t colon = text.find(':');
    const auto first = parse_whole_text<unsigned>(text.substr(0, colon));
    const auto end = parse_whole_text<unsigned>(text.substr(colon + 1));
    if (colon != std::string_view::npos && first && end) return {*first, *end};
    throw InputError(fmt::format("--sample-range {}: expected A:B with A below B, such as 0:32", text));
}

OptionTable<JobOptions> picture_table() {
    return {
        {{"look", "NAME", "packshot: a catalogue's picture on white, which other options change", {"packshot"}},
         sets_key("look", true)},
        {{"size", "WxH", "The picture's size in pixels"}, set_size},
        {{"samples", "N", "Samples for each pixel"}, sets_key("render.samples")},
        {{"denoise", "", "Denoise with Intel Open Image Denoise"},
         [](const Use&, JobOptions& job) { job.render.denoise = true; }},
        {{"no-denoise", "", "Let --look take more samples instead"},
         [](const Use&, JobOptions& job) { job.keeps_noise = true; }},
        {{"noise", "T", "Stop each pixel at this relative error; --samples is then the most"},
         [](const Use& use, JobOptions& job) { job.render.noise = use.number(1e-6, 1); }},
        {{"seed", "N", "Another seed gives other noise"}, sets_key("render.seed")},
        {{"region", "X,Y,W,H", "Only these pixels of the picture"}, set_region},
    };
}

OptionTable<JobOptions> scene_table() {
    return {
        {{"environment", "MAP",
          "Light the scene with this file, or with studio, packshot, dark, overcast, sunny or uniform"},
         sets_key("environment.file", true)},
        {{"rotation", "DEGREES", "Turn the map about +Y"}, sets_key("environment.rotation")},
        {{"view", "AZIMUTH,ELEVATION", "Frame the objects from there: 0,0 is from +Z, and 90,0 from +X"}, set_view},
        {{"ground", "KIND", "Under the objects: none, shadow or floor", {"none", "shadow", "floor"}},
         sets_key("ground", true)},
        {{"background", "COLOR",
          "For PNG and JPEG: exactly this colour behind the objects, such as white or '#e8e8f0'"},
         sets_key("film.background")},
        {{"material", "[NAME=]PRESET",
          "Dress the model, or its material NAME, from the library that `materials` lists"},
         set_material},
        {{"variant", "NAME", "Show this material variant of the model"}, sets_key("objects.*.variant", true)},
        {{"camera", "NAME|INDEX", "Look through this camera of the model"}, sets_key("objects.*.camera", true)},
        {{"animation", "NAME|INDEX", "Play this clip of the model; a batch renders all its frames"},
         sets_key("objects.*.animation", true)},
        {{"time", "SECONDS", "Show the clip at this time"}, sets_key("objects.*.time")},
        {{"normalize", "", "Centre each model on the origin, and make its longest side 1"},
         [](const Use&, JobOptions& job) {
             job.overrides.push_back({"objects.*.normalize", "true", "--normalize"});
         }},
        {{"up", "AXIS", "Which of the model's axes is up: y or z (default: as its format says)", {"y", "z"}},
         sets_key("objects.*.up", true)},
        {{"set", "PATH=VALUE", "Override any value of the scene, such as objects.0.radius=2"}, set_any_key},
        {allow_files_option(),
         [](const Use& use, JobOptions& job) { job.allowed_folders = use.arguments.paths(use.name); }},
    };
}

OptionTable<JobOptions> output_table() {
    OptionTable<JobOptions> table{
        {{"exposure", "auto|STOPS", "For PNG and JPEG: meter the picture, or multiply by 2^STOPS", {"auto"}},
         sets_key("film.exposure")},
        {white_balance_option(), sets_key("film.white_balance")},
        {tonemap_option(), sets_key("film.tonemap")},
        {{"backplate", "FILE", "For PNG and JPEG: hide the map and lay the render over this photograph"},
         [](const Use& use, JobOptions& job) { job.save.backplate = use.path(); }},
        {{"layers", "LIST", fmt::format("Extra EXR layers, with commas: {}", fmt::join(layer_names(), ", ")),
          layer_names()},
         [](const Use& use, JobOptions& job) { read_layers(use.text(), job.render); }},
        {color_space_option(), sets_key("film.color_space", true)},
    };
    for (const auto& row : encoding_table())
        table.push_back({row.option, [apply = row.apply](const Use& use, JobOptions& job) { apply(use, job.save); }});
    return table;
}

OptionTable<JobOptions> long_render_table() {
    return {
        {{"time-limit", "SECONDS", "Stop rendering by then, with fewer samples"},
         [](const Use& use, JobOptions& job) { job.render.time_limit = use.number(0.001, 1e9); }},
        {{"checkpoint", "FILE", "Save progress there, and resume from it"},
         [](const Use& use, JobOptions& job) { job.render.checkpoint = use.path(); }},
        {{"sample-range", "A:B", "Only samples A to B-1, for `merge`"},
         [](const Use& use, JobOptions& job) { job.render.range = read_range(use.text()); }},
    };
}

OptionTable<JobOptions> device_table() {
    return {
        {{"kernels",
          "KIND",
          "The general build, or the scene's special one (default: by the job's size)",
          {"auto", "general", "special"}},
         [](const Use& use, JobOptions& job) {
             if (use.choice() != "auto")
                 job.render.kernels = use.choice() == "general" ? Kernels::general : Kernels::special;
         }},
        {{"lanes", "N", "Force 1, 8 or 16 paths for each work-item", {"1", "8", "16"}},
         [](const Use& use, JobOptions& job) { job.render.lanes = std::stoi(use.choice()); }},
        {{"texture", "KIND", "Force the map into an image or a buffer", {"image", "buffer"}},
         [](const Use& use, JobOptions& job) {
             job.render.texture = use.choice() == "image" ? MapTexture::image : MapTexture::buffer;
         }},
    };
}

}  // namespace

Option device_option() {
    return {"device",
            "SPEC",
            "gpu, cpu, an index from `devices` or part of a name; all, or a list, to share the work (also IBL_DEVICE)",
            {"gpu", "cpu", "all"}};
}

Option tonemap_option() {
    return {"tonemap",
            "CURVE",
            "For PNG and JPEG: neutral, matte, agx, aces or clip",
            {"neutral", "matte", "agx", "aces", "clip"}};
}

Option white_balance_option() {
    return {"white-balance",
            "KELVIN|auto",
            "For PNG and JPEG: show light of this temperature, or the scene's, as white",
            {"auto"}};
}

Option allow_files_option() {
    return {"allow-files", "DIR", "Let models name the files in this folder too; may be given several times"};
}

Renderer renderer_for(const Arguments& arguments) { return Renderer::on_demand(arguments.text("device").value_or("")); }

Option color_space_option() {
    return {"color-space",
            "SPACE",
            "Of linear outputs: rec709, acescg, aces2065-1, rec2020 or p3d65",
            {"rec709", "acescg", "aces2065-1", "rec2020", "p3d65"}};
}

OptionTable<SaveOptions> encoding_table() {
    return {
        {{"half", "", "Write 16-bit EXR"}, [](const Use&, SaveOptions& to) { to.precision = Precision::half; }},
        {{"bits", "N", "Of a PNG: 8 or 16", {"8", "16"}},
         [](const Use& use, SaveOptions& to) { to.bits = std::stoi(use.choice()); }},
        {{"ocio", "CONFIG", "For PNG and JPEG: a view of this OpenColorIO config in place of the curve"},
         [](const Use& use, SaveOptions& to) { to.ocio_config = use.path(); }},
        {{"display", "NAME", "The OpenColorIO display (default: the config's first)"},
         [](const Use& use, SaveOptions& to) { to.ocio_display = use.text(); }},
        {{"ocio-view", "NAME", "The OpenColorIO view; without --ocio, OCIO names the config"},
         [](const Use& use, SaveOptions& to) { to.ocio_view = use.text(); }},
    };
}

OptionTable<SaveOptions> saving_table() {
    OptionTable<SaveOptions> table{
        {{"exposure", "STOPS", "For PNG and JPEG: multiply by 2^STOPS, or auto", {"auto"}}, set_exposure},
        {tonemap_option(), [](const Use& use, SaveOptions& to) { to.tonemap = use.choice(); }},
        {white_balance_option(), [](const Use& use, SaveOptions& to) { to.white_balance = use.text(); }},
        {color_space_option(), [](const Use& use, SaveOptions& to) { to.color_space = use.choice(); }},
        {{"backplate", "FILE", "For PNG and JPEG: lay the picture over this photograph"},
         [](const Use& use, SaveOptions& to) { to.backplate = use.path(); }},
    };
    std::ranges::copy(encoding_table(), std::back_inserter(table));
    return table;
}

OptionTable<JobOptions> job_table() {
    return grouped<JobOptions>({{"Picture", picture_table()},
                                {"Scene", scene_table()},
                                {"Output", output_table()},
                                {"Long render", long_render_table()},
                                {"Device", device_table()}});
}

}  // namespace ibl::cli
