#include <algorithm>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "api/contents.hpp"
#include "core/text.hpp"
#include "image/map_metadata.hpp"
#include "inspect/false_color.hpp"
#include "job/output/outputs.hpp"

namespace ibl {
namespace {

Triple as_triple(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }

SunFacts facts_of(const Sun& sun) {
    return {.direction = as_triple(sun.direction),
            .elevation = 90 - 180 * sun.uv().y,
            .share = sun.share,
            .azimuth = glm::degrees(std::atan2(sun.direction.x, sun.direction.z)),
            .color = as_triple(sun.color)};
}

PictureFacts facts_of(const Image& image, const Inspection& inspection) {
    const Statistics& statistics = inspection.statistics;
    PictureFacts facts{.width = image.width,
                       .height = image.height,
                       .channels = {"R", "G", "B"},
                       .mean = as_triple(statistics.mean),
                       .luminance = statistics.luminance,
                       .negative = statistics.survey.bad.negative,
                       .provenance = inspection.provenance,
                       .warnings = inspection.warnings,
                       .cube_cross = inspection.resampled.has_value()};
    if (!image.alpha.empty()) facts.channels.emplace_back("A");
    for (const Layer& layer : image.layers)
        facts.channels.insert(facts.channels.end(), layer.channels.begin(), layer.channels.end());
    if (inspection.sun) facts.sun = facts_of(*inspection.sun);
    std::ranges::transform(statistics.harmonics, facts.harmonics.begin(), as_triple);
    return facts;
}

}  // namespace

PictureFacts Renderer::inspect(const Picture& picture) {
    const Image& image = LateHashes::complete(picture.content());
    return facts_of(image, ibl::inspect(state_->engine.device(), image));
}

PictureFacts Renderer::inspect_file(const std::filesystem::path& file,
                                    const std::optional<std::filesystem::path>& preview, const WarningSink& warn) {
    if (preview) check_is_for_screens(*preview, "a preview");
    const WarningSink tell = or_silence(warn);
    std::vector<std::string> of_reading;
    const WarningSink keep_and_tell = [&](const std::string& message) {
        tell(message);
        of_reading.push_back(message);
    };
    Image image = read_image(file, ImageContent::everything, keep_and_tell);
    apply_map_metadata(file, image, keep_and_tell);
    if (preview) check_outputs({*preview}, {file});

    const Inspection inspection = ibl::inspect(state_->engine.device(), image);
    if (preview)
        write_image(*preview, draw_false_color(inspection.resampled ? *inspection.resampled : image, inspection));
    for (const std::string& warning : inspection.warnings) tell(fmt::format("{}: {}", to_utf8(file), warning));
    PictureFacts facts = facts_of(image, inspection);
    facts.warnings.insert(facts.warnings.end(), of_reading.begin(), of_reading.end());
    return facts;
}

}  // namespace ibl
