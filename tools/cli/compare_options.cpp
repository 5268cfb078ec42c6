#include "cli/compare_options.hpp"

#include <limits>
#include <sstream>

#include "cli/render_options.hpp"
#include "core/layer_table.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

std::vector<std::string> layers_to_ignore() {
    std::vector<std::string> names{"all"};
    for (const LayerRow& row : layer_table) {
        if (row.name != "variance") names.emplace_back(row.name);  // noise is never compared
    }
    return names;
}

}  // namespace

OptionTable<CompareOptions> compare_table() {
    constexpr double largest = std::numeric_limits<float>::max();
    return {
        {{"mode",
          "MODE",
          "noise, threshold, flip, or auto: noise if either image has variance (default)",
          {"auto", "noise", "threshold", "flip"}},
         [](const Use& use, CompareOptions& to) {
             for (const CompareMode mode : {CompareMode::noise, CompareMode::threshold, CompareMode::flip}) {
                 if (use.choice() == to_string(mode)) to.mode = mode;
             }
         }},
        {{"fail", "X", "Threshold mode: a pixel fails if it is off by more (default: 1e-6)"},
         [](const Use& use, CompareOptions& to) { to.fail = use.number(0, largest); }},
        {{"failrelative", "X", "Threshold mode: and by more than this share of its value (default: 0)"},
         [](const Use& use, CompareOptions& to) { to.fail_relative = use.number(0, largest); }},
        {{"failpercent", "P", "Threshold mode: the percentage of pixels that may fail (default: 0)"},
         [](const Use& use, CompareOptions& to) { to.fail_percent = use.number(0, 100); }},
        {{"hardfail", "X", "Threshold mode: if any pixel fails, none may be off by more than this"},
         [](const Use& use, CompareOptions& to) { to.hard_fail = use.number(0, largest); }},
        {{"flip-mean", "T", "Flip mode: the largest mean error that passes, from 0 to 1 (default: 0.05)"},
         [](const Use& use, CompareOptions& to) {
             to.flip_mean = use.number(0, 1);
             if (use.arguments.text("mode") != "flip") throw InputError("--flip-mean needs --mode flip");
         }},
        {{"mask", "FILE", "Compare only where this image is not black"},
         [](const Use& use, CompareOptions& to) { to.mask = use.path(); }},
        {{"ignore-alpha", "", "Leave alpha out of the comparison"},
         [](const Use&, CompareOptions& to) { to.ignore_alpha = true; }},
        {{"ignore-profiles", "", "Compare stored values, whatever colour profiles the files have"},
         [](const Use&, CompareOptions& to) { to.ignore_profiles = true; }},
        {{"ignore-layers", "LIST", "Layers to leave out of the comparison, with commas, or all", layers_to_ignore()},
         [](const Use& use, CompareOptions& to) {
             std::istringstream names(use.value);
             for (std::string name; std::getline(names >> std::ws, name, ',');) to.ignored_layers.push_back(name);
         }},
    };
}

OptionTable<CompareOptions> compare_files_table() {
    OptionTable<CompareOptions> table = compare_table();
    table.push_back({{"exposure",
                      "auto|STOPS",
                      "Against a PNG or JPEG: meter the linear image, or multiply it by 2^STOPS",
                      {"auto"}},
                     [](const Use& use, CompareOptions& to) {
                         to.auto_exposure = lower_case(use.text()) == "auto";
                         if (!to.auto_exposure) to.exposure = use.number(-limits::stops, limits::stops);
                     }});
    Option curve = tonemap_option();
    curve.help = "Against a PNG or JPEG: the linear image's curve: neutral, agx, aces or clip";
    table.push_back({curve, [](const Use& use, CompareOptions& to) { to.tonemap = use.choice(); }});
    return table;
}

}  // namespace ibl::cli
