#include "job/merge/merge.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "image/light_layers.hpp"
#include "image/lobe_layers.hpp"
#include "image/overshoot.hpp"
#include "image/provenance.hpp"
#include "job/output/film_record.hpp"
#include "job/output/image_writer.hpp"
#include "job/output/outputs.hpp"
#include "job/output/saving.hpp"
#include "render/checkpoint.hpp"
#include "render/variance.hpp"

namespace ibl {
namespace {

struct Part {
    std::string name;
    Image image;
    Provenance made;
};

Part read_part(const std::filesystem::path& path, const WarningSink& warn) {
    if (Checkpoint::label_of(path))
        throw InputError(
            fmt::format("{}: this is a checkpoint; to save its picture, give it alone and with --size", to_utf8(path)));
    Part part{to_utf8(path), read_image(path, ImageContent::as_stored, warn), {}};
    const auto refuse = [&](std::string_view cause) {
        return InputError(fmt::format("{}: cannot be merged: {}", part.name, cause));
    };
    const std::optional<Provenance> made = read_provenance(part.image);
    if (!made) throw refuse("it is not an EXR that ibl-render wrote");
    if (made->denoised) throw refuse("it is denoised, and only raw samples can be averaged");
    if (made->sample_ranges.empty())
        throw refuse(
            "it was interrupted, made with --noise or relit, so its pixels are not plain means of the same samples");
    part.made = *made;
    return part;
}

/// Moves `mean` towards `values` by their share of all the samples so far.
void blend(BulkVector<float>& mean, const BulkVector<float>& values, double share) {
    for (std::size_t i = 0; i < std::min(mean.size(), values.size()); ++i) {
        mean[i] = static_cast<float>(mean[i] + (double{values[i]} - mean[i]) * share);
    }
}

std::string bounces_differ(const Provenance& one, const Provenance& other) {
    if (one.max_bounces && other.max_bounces) return "they come from different scenes: their render.max_bounces differ";
    return fmt::format(
        "they come from different scenes, or their render.max_bounces differ: before 1.2.0 its default was {0}, so "
        "render the new part with --set render.max_bounces={0}",
        earlier_default_bounces);
}

class Merger {
public:
    Merger(Part first, const WarningSink& warn) : whole_(std::move(first)), warn_(warn) { claim_samples(whole_); }

    void add(Part part) {
        check_belongs(part);
        const GroupCounts counts_before = group_counts(ranges());
        claim_samples(part);
        const double share = static_cast<double>(part.made.samples) / (whole_.made.samples + part.made.samples);
        blend(whole_.image.rgb, part.image.rgb, share);
        blend(whole_.image.alpha, part.image.alpha, share);
        merge_light_groups(part, share);
        merge_lobes(part, share);
        merge_variance(part, counts_before);
        whole_.image.attributes.erase(recipe_attribute);
        if (whole_.made.complete_scene_hash.empty()) whole_.made.complete_scene_hash = part.made.complete_scene_hash;
        if (!whole_.made.max_bounces) whole_.made.max_bounces = part.made.max_bounces;
        if (!join_film_records(part.image, whole_.image))
            warn_(fmt::format("{}: its film's exposure, curve or colours are not those of {}, which hold", part.name,
                              whole_.name));
        whole_.made.has_photons |= part.made.has_photons;
        whole_.made.samples += part.made.samples;
        whole_.made.scene_samples = std::max(whole_.made.scene_samples, part.made.scene_samples);
        if (whole_.made.device != part.made.device) whole_.made.device = "several";
    }

    Image take_picture() {
        whole_.made.sample_ranges = ranges();
        std::vector<SampleRange> gaps;
        unsigned next = 0;
        for (const SampleRange& range : whole_.made.sample_ranges) {
            if (range.first > next) gaps.push_back({next, range.first});
            next = range.end;
        }
        if (next < whole_.made.scene_samples) gaps.push_back({next, whole_.made.scene_samples});
        if (gaps.empty()) {
            cut_overshoot(whole_.image);
            fit_light_layers(whole_.image);
            fit_lobe_layers(whole_.image);
            for (Layer& layer : whole_.image.layers) {
                if (layer.name != "shadow") continue;
                for (float& shade : layer.values) shade = std::clamp(shade, 0.0F, 1.0F);
            }
        } else {
            warn_(fmt::format("a gap: samples {} are missing, so the picture has {} of the scene's {}", to_string(gaps),
                              whole_.made.samples, whole_.made.scene_samples));
        }
        record_provenance(whole_.made, whole_.image);
        return std::move(whole_.image);
    }

private:
    void check_belongs(const Part& part) const {
        const auto require = [&](bool same, std::string_view difference) {
            if (!same)
                throw InputError(fmt::format("{}: cannot be merged with {}: {}", part.name, whole_.name, difference));
        };
        require(part.image.width == whole_.image.width && part.image.height == whole_.image.height,
                "they have different sizes");
        require(part.image.placement == whole_.image.placement, "they hold different regions");
        const Provenance& own = whole_.made;
        const bool is_same_scene = part.made.complete_scene_hash.empty() || own.complete_scene_hash.empty()
                                       ? part.made.scene_hash == own.scene_hash
                                       : part.made.complete_scene_hash == own.complete_scene_hash;
        const auto unless_misread = [&](std::string_view how) {
            if (part.made.version == own.version) return std::string();
            return fmt::format(
                ", or the releases {} and {} read {}; then render the missing samples with the older one, or all of "
                "them anew",
                printable_ascii(part.made.version), printable_ascii(own.version), how);
        };
        require(is_same_scene || part.made.max_bounces.value_or(earlier_default_bounces) ==
                                     own.max_bounces.value_or(earlier_default_bounces),
                bounces_differ(part.made, own));
        require(is_same_scene,
                "they come from different scenes" + unless_misread("one of its models differently, or a texture"));
        const std::string& mended = own.mended.empty() ? part.made.mended : own.mended;
        require(mended.empty() || (own.max_bounces && part.made.max_bounces),
                fmt::format("releases before 1.2.0 got {} wrong; render the missing samples with the older one, or all "
                            "of them anew",
                            printable_ascii(mended)));
        require(part.made.map_hash == own.map_hash,
                "they come from different scenes: their maps differ" + unless_misread("the map differently") +
                    (own.max_bounces && part.made.max_bounces
                         ? ""
                         : ". Before 1.2.0, a model without a scene had --environment uniform"));
        require(part.made.seed == whole_.made.seed,
                "they have different seeds; give parts one seed and different --sample-range");
    }

    void claim_samples(const Part& part) {
        for (const SampleRange& range : part.made.sample_ranges) {
            for (const auto& [taken, owner] : owners_) {
                if (range.end <= taken.first || taken.end <= range.first) continue;
                throw InputError(fmt::format("{}: its samples {} overlap the samples {} of {}", part.name,
                                             to_string({range}), to_string({taken}), owner));
            }
            owners_.emplace(range, part.name);
        }
    }

    /// In order, with neighbours joined.
    std::vector<SampleRange> ranges() const {
        std::vector<SampleRange> joined;
        for (const auto& [range, owner] : owners_) {
            if (joined.empty() || joined.back().end < range.first) joined.push_back(range);
            joined.back().end = range.end;
        }
        return joined;
    }

    void merge_light_groups(const Part& part, double share) {
        if (light_groups_of(part.image) != light_groups_of(whole_.image)) {
            warn_(fmt::format("{}: the light groups are left out, as not every part has the same", part.name));
            remove_light_layers(whole_.image);
        }
        for (Layer* layer : light_layers_of(whole_.image))
            blend(layer->values, part.image.find_layer(layer->name)->values, share);
    }

    void merge_lobes(const Part& part, double share) {
        std::erase_if(whole_.image.layers, [&](const Layer& layer) {
            if (!is_lobe_layer(layer) || part.image.find_layer(layer.name) != nullptr) return false;
            warn_(fmt::format("{}: the layer {} is left out, as not every part has it", part.name, layer.name));
            return true;
        });
        for (Layer& layer : whole_.image.layers) {
            if (is_lobe_layer(layer)) blend(layer.values, part.image.find_layer(layer.name)->values, share);
        }
    }

    /// Parts of one Sobol sequence fill each other's holes, so their variances do not simply add. Their groups do.
    void merge_variance(Part& part, const GroupCounts& counts_before) {
        const VarianceView whole(whole_.image);
        const VarianceView added(part.image);
        if (!whole.layers().groups || !added.layers().groups) {
            if (whole.layers().color || added.layers().color) {
                warn_(fmt::format("{}: the variance is left out, as not every part has it from --sample-range",
                                  part.name));
            }
            remove_variance_layers(whole_.image);
            return;
        }
        const GroupCounts counts = group_counts(ranges());
        for (std::size_t pixel = 0; pixel < whole_.image.pixel_count(); ++pixel) {
            GroupMeans means = whole.group_means(pixel);
            const GroupMeans more = added.group_means(pixel);
            for (std::size_t group = 0; group < means.size(); ++group) {
                const double share =
                    static_cast<double>(counts[group] - counts_before[group]) / std::max(counts[group], 1U);
                means[group] = glm::dvec4(means[group]) + (glm::dvec4(more[group]) - glm::dvec4(means[group])) * share;
            }
            whole.set(pixel, means, counts);
        }
    }

    Part whole_;
    const WarningSink& warn_;
    std::map<SampleRange, std::string> owners_;
};

}  // namespace

Image merge_parts(const std::vector<std::filesystem::path>& parts, const WarningSink& warn) {
    if (parts.empty()) throw InputError("there are no parts to merge");
    Merger merger(read_part(parts.front(), warn), warn);
    for (std::size_t i = 1; i < parts.size(); ++i) merger.add(read_part(parts[i], warn));
    return merger.take_picture();
}

Image merge_renders(std::vector<Image> renders) {
    const auto part = [&](std::size_t i) {
        const Provenance made = read_provenance(renders.at(i)).value();
        return Part{made.device, std::move(renders[i]), made};
    };
    const WarningSink silence = Observer().warn;
    Merger merger(part(0), silence);
    for (std::size_t i = 1; i < renders.size(); ++i) merger.add(part(i));
    return merger.take_picture();
}

MergeReport run_merge_job(Engine& engine, const std::vector<std::filesystem::path>& parts,
                          const std::vector<std::filesystem::path>& outputs, const SaveOptions& options,
                          const WarningSink& warn) {
    std::vector<std::filesystem::path> inputs = parts;
    if (options.backplate) inputs.push_back(*options.backplate);
    check_outputs(outputs, inputs);
    const ImageWriter writer(engine, options, warn);
    const Image whole = merge_parts(parts, warn);
    Saving saving;
    for (const auto& output : outputs)
        saving.attempt(output, [&] { writer.save(output, whole, recorded_film(whole)); });
    saving.finish();
    const Provenance made = read_provenance(whole).value();
    return {whole.width, whole.height, made.samples, to_string(made.sample_ranges)};
}

}  // namespace ibl
