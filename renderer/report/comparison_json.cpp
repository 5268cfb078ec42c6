#include <nlohmann/json.hpp>

#include "report/batch_report.hpp"

namespace ibl {

/// What is absent is null, and the JSON library writes a non-finite number as null too.
nlohmann::ordered_json to_json(const Comparison& comparison) {
    using Json = nlohmann::ordered_json;
    const auto or_null = [](const std::optional<double>& value) { return value ? Json(*value) : Json(); };
    const auto box_of = [](const std::optional<PixelRegion>& box) {
        return box ? Json{{"x", box->x}, {"y", box->y}, {"width", box->width}, {"height", box->height}} : Json();
    };
    Json layers = Json::array();
    for (const LayerComparison& layer : comparison.layers) {
        layers.push_back({{"name", layer.name},
                          {"agree", layer.agree},
                          {"changed_pixels", layer.changed_pixels},
                          {"region", box_of(layer.region)}});
    }
    Json flip;
    if (const auto& error = comparison.flip) {
        flip = {{"mean", error->mean}, {"max", error->max}, {"alpha_mean", error->alpha_mean}, {"hdr", error->is_hdr}};
    }
    return {{"agree", comparison.agree},
            {"mode", to_string(comparison.mode)},
            {"rmse", comparison.rmse},
            {"max_error", comparison.max_error},
            {"message", comparison.message},
            {"compared_pixels", comparison.compared_pixels},
            {"layers", layers},
            {"region", box_of(comparison.region)},
            {"change", or_null(comparison.change)},
            {"smallest_change", or_null(comparison.smallest_change)},
            {"smallest_gain", or_null(comparison.smallest_gain)},
            {"excused", or_null(comparison.excused)},
            {"flip", flip},
            {"likely_cause", comparison.likely_cause.empty() ? Json() : Json(comparison.likely_cause)}};
}

}  // namespace ibl
