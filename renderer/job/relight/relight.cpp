#include "job/relight/relight.hpp"

#include <map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "image/light_layers.hpp"
#include "image/lobe_layers.hpp"
#include "image/provenance.hpp"
#include "job/output/film_record.hpp"
#include "job/output/image_writer.hpp"
#include "job/output/outputs.hpp"
#include "job/output/saving.hpp"
#include "loader/scene_loader.hpp"
#include "post/white_balance.hpp"
#include "render/variance.hpp"

namespace ibl {
namespace {

std::string as_typed(const LightGain& gain) { return printable(fmt::format("--gain {}={}", gain.group, gain.value)); }

/// The loader checks it as it checks a scene's colours.
Color factor_of(const LightGain& gain, const WarningSink& warn) {
    const bool is_bare_list = std::ranges::count(gain.value, ',') == 2 && !gain.value.starts_with('[');
    const Override value{"environment.color", is_bare_list ? '[' + gain.value + ']' : gain.value, as_typed(gain)};
    return parse_scene("{}", "relight", {value}, warn).environment.color;
}

void mix_lights(const std::map<std::string, Color>& factors, Image& image) {
    std::ranges::fill(image.rgb, 0);
    for (Layer* layer : light_layers_of(image)) {
        const auto own = factors.find(light_group_of(*layer));
        const Color factor = own != factors.end() ? own->second : Color(1);
        for (std::size_t i = 0; i < image.rgb.size(); ++i) {
            layer->values[i] *= factor[static_cast<int>(i % 3)];
            image.rgb[i] += layer->values[i];
        }
    }
}

/// It is now another picture than its scene's, with other noise.
void disown(Image& image) {
    remove_variance_layers(image);
    std::erase_if(image.layers, [](const Layer& layer) { return is_lobe_layer(layer) && layer.name != "shadow"; });
    image.attributes.erase(recipe_attribute);
    if (std::optional<Provenance> made = read_provenance(image)) {
        made->sample_ranges.clear();
        record_provenance(*made, image);
    }
}

}  // namespace

std::vector<std::string> run_relight(Engine& engine, const std::filesystem::path& render,
                                     const std::vector<LightGain>& gains,
                                     const std::vector<std::filesystem::path>& outputs, const SaveOptions& options,
                                     const WarningSink& warn) {
    std::map<std::string, Color> factors;
    for (const LightGain& gain : gains) factors[gain.group] = factor_of(gain, warn);
    check_outputs(outputs, {render, options.backplate.value_or("")});
    const ImageWriter writer(engine, options, warn);
    Image image = read_image(render, ImageContent::as_stored, warn);
    std::vector<std::string> groups = light_groups_of(image);
    if (groups.empty())
        throw InputError(
            fmt::format("{}: it has no light groups; render it to an EXR with --layers lights", to_utf8(render)));
    for (const LightGain& gain : gains) {
        if (std::ranges::count(groups, gain.group) > 0) continue;
        const std::vector<std::string_view> names(groups.begin(), groups.end());
        throw InputError(fmt::format("{}: {} has no such light group; expected {}", as_typed(gain), to_utf8(render),
                                     printable(alternatives(names))));
    }
    if (!gains.empty() && image.attributes.contains(shadows_attribute))
        warn(fmt::format("{}: the shadow on its catcher is in its alpha, and stays as it was rendered",
                         to_utf8(render)));
    const glm::dvec3 light_before = sum_of_light(image);
    mix_lights(factors, image);
    follow_change_of_light(light_before, image);
    disown(image);
    Saving saving;
    for (const auto& output : outputs)
        saving.attempt(output, [&] { writer.save(output, image, recorded_film(image)); });
    saving.finish();
    return groups;
}

}  // namespace ibl
