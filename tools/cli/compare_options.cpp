#include "cli/compare_options.hpp"

#include <limits>

namespace ibl::cli {

std::vector<Option> with_compare_options(std::vector<Option> own) {
    own.insert(own.end(),
               {{"mode",
                 "MODE",
                 "noise, threshold, or auto: noise if either image has variance (default)",
                 {"auto", "noise", "threshold"}},
                {"fail", "X", "Threshold mode: a pixel fails if it is off by more (default: 1e-6)"},
                {"failrelative", "X", "Threshold mode: and by more than this share of its value (default: 0)"},
                {"failpercent", "P", "Threshold mode: the percentage of pixels that may fail (default: 0)"},
                {"hardfail", "X", "Threshold mode: if any pixel fails, none may be off by more than this"}});
    return own;
}

CompareOptions read_compare_options(const Arguments& arguments) {
    constexpr double largest = std::numeric_limits<float>::max();
    CompareOptions options;
    const std::optional<std::string> mode = arguments.choice("mode", {"auto", "noise", "threshold"});
    if (mode == "noise") options.mode = CompareMode::noise;
    if (mode == "threshold") options.mode = CompareMode::threshold;
    options.fail = arguments.number("fail", 0, largest).value_or(options.fail);
    options.fail_relative = arguments.number("failrelative", 0, largest).value_or(options.fail_relative);
    options.fail_percent = arguments.number("failpercent", 0, 100).value_or(options.fail_percent);
    options.hard_fail = arguments.number("hardfail", 0, largest);
    return options;
}

}  // namespace ibl::cli
