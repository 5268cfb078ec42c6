#include "image/provenance.hpp"

#include "core/numbers.hpp"

namespace ibl {
namespace {

std::string text_attribute(const Image& image, const std::string& name) {
    const auto found = image.attributes.find(name);
    return found == image.attributes.end() ? "" : found->second;
}

/// 0 if it is missing or no number.
std::uint32_t number_attribute(const Image& image, const std::string& name) {
    return parse_whole_text<std::uint32_t>(text_attribute(image, name)).value_or(0);
}

}  // namespace

void record_provenance(const Provenance& provenance, Image& image) {
    image.attributes["ibl:version"] = provenance.version;
    image.attributes["ibl:device"] = provenance.device;
    image.attributes["ibl:integrator"] = provenance.integrator;
    image.attributes["ibl:seed"] = std::to_string(provenance.seed);
    image.attributes["ibl:samples"] = std::to_string(provenance.samples);
    image.attributes["ibl:sampleRanges"] = to_string(provenance.sample_ranges);
    image.attributes["ibl:sceneSamples"] = std::to_string(provenance.scene_samples);
    image.attributes[scene_hash_attribute] = provenance.scene_hash;
    if (!provenance.complete_scene_hash.empty())
        image.attributes[complete_hash_attribute] = provenance.complete_scene_hash;
    image.attributes["ibl:mapHash"] = provenance.map_hash;
    image.attributes["ibl:caustics"] = provenance.has_photons ? "auto" : "paths";
    if (provenance.max_bounces) image.attributes["ibl:maxBounces"] = std::to_string(*provenance.max_bounces);
    if (!provenance.mended.empty()) image.attributes["ibl:mended"] = provenance.mended;
    if (provenance.denoised) image.attributes["ibl:denoised"] = "Intel Open Image Denoise";
}

bool is_denoised(const Image& image) { return image.attributes.contains("ibl:denoised"); }

bool has_photons(const Image& image) { return text_attribute(image, "ibl:caustics") == "auto"; }

std::optional<Provenance> read_provenance(const Image& image) {
    if (!image.attributes.contains("ibl:version")) return std::nullopt;
    return Provenance{.version = text_attribute(image, "ibl:version"),
                      .device = text_attribute(image, "ibl:device"),
                      .integrator = text_attribute(image, "ibl:integrator"),
                      .seed = number_attribute(image, "ibl:seed"),
                      .samples = number_attribute(image, "ibl:samples"),
                      .sample_ranges = parse_sample_ranges(text_attribute(image, "ibl:sampleRanges")),
                      .scene_samples = number_attribute(image, "ibl:sceneSamples"),
                      .scene_hash = text_attribute(image, scene_hash_attribute),
                      .complete_scene_hash = text_attribute(image, complete_hash_attribute),
                      .map_hash = text_attribute(image, "ibl:mapHash"),
                      .denoised = is_denoised(image),
                      .has_photons = has_photons(image),
                      .max_bounces = parse_whole_text<int>(text_attribute(image, "ibl:maxBounces")),
                      .mended = text_attribute(image, "ibl:mended")};
}

}  // namespace ibl
