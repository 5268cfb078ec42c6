#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "ibl/render.hpp"
#include "report/batch_report.hpp"

namespace ibl {
namespace {

using Json = nlohmann::ordered_json;

Json as_json(const SunFacts& sun) {
    return {{"direction", sun.direction},
            {"azimuth", sun.azimuth},
            {"elevation", sun.elevation},
            {"color", sun.color},
            {"share", sun.share}};
}

Json as_json(const PictureFacts& facts) {
    const Reduction& range = facts.luminance;
    const auto if_any = [&](const Json& value) { return range.finite > 0 ? value : Json(); };
    return {{"width", facts.width},
            {"height", facts.height},
            {"cube_cross", facts.cube_cross},
            {"channels", facts.channels},
            {"mean", if_any(facts.mean)},
            {"luminance",
             {{"min", if_any(range.min)},
              {"max", if_any(range.max)},
              {"min_at", if_any(facts.place_of(range.min_index))},
              {"max_at", if_any(facts.place_of(range.max_index))}}},
            {"negative", facts.negative},
            {"non_finite", range.non_finite},
            {"sun", facts.sun ? as_json(*facts.sun) : Json()},
            {"sh", facts.harmonics},
            {"provenance", facts.provenance.empty() ? Json() : Json(facts.provenance)},
            {"warnings", facts.warnings}};
}

Json as_json(const ModelFacts& facts) {
    Json animations = Json::array();
    for (const auto& [name, seconds] : facts.animations) animations.push_back({{"name", name}, {"seconds", seconds}});
    return {{"triangles", facts.triangles},
            {"stored_triangles", facts.stored_triangles},
            {"bounds", {{"min", facts.bounds.min}, {"max", facts.bounds.max}}},
            {"materials", facts.materials},
            {"variants", facts.variants},
            {"cameras", facts.cameras},
            {"lights", facts.lights},
            {"animations", animations},
            {"extensions", facts.extensions},
            {"warnings", facts.warnings}};
}

Json as_json(const std::vector<Cause>& causes) {
    Json list = Json::array();
    for (const Cause& cause : causes) {
        Json& own = list.emplace_back(Json{{"kind", cause.kind}});
        if (const auto* number = std::get_if<double>(&cause.value)) own["value"] = *number;
        if (const auto* text = std::get_if<std::string>(&cause.value)) own["value"] = *text;
        own["advice"] = cause.advice;
        own["set"] = cause.settings;
    }
    return list;
}

/// A file's name need not be valid UTF-8.
std::string as_document(const nlohmann::ordered_json& json) {
    return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace

std::string json_of(const Comparison& comparison) { return as_document(to_json(comparison)); }
std::string json_of(const BatchReport& report) { return as_document(to_json(report)); }
std::string json_of(const CameraFacts& camera) { return as_document(to_json(camera)); }
std::string json_of(const PictureFacts& facts) { return as_document(as_json(facts)); }
std::string json_of(const ModelFacts& facts) { return as_document(as_json(facts)); }

std::string json_of(const Diagnosis& diagnosis) {
    return as_document({{"before", diagnosis.before},
                        {"after", diagnosis.after},
                        {"explained", diagnosis.is_explained},
                        {"message", diagnosis.message},
                        {"causes", as_json(diagnosis.causes)},
                        {"limits", as_json(diagnosis.limits)}});
}

std::string json_of(const BakeReport& report) {
    Json document{
        {"outputs", Json::array()}, {"device", report.device}, {"lanes", report.lanes}, {"seconds", report.seconds}};
    for (const auto& output : report.outputs) document["outputs"].push_back(to_utf8(output));
    for (const auto& [size, roughness] : report.levels)
        document["levels"].push_back({{"size", size}, {"roughness", roughness}});
    return as_document(document);
}

}  // namespace ibl
