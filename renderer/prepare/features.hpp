#pragma once

#include <array>
#include <bitset>
#include <map>
#include <span>
#include <string>

#include "prepare/geometry.hpp"
#include "scene/feature.hpp"

namespace ibl {

/// What a kernel is for. Each needs the features of those before it too.
enum class KernelPurpose { surfaces, guides, lighting };

struct FeatureRow {
    Feature feature;
    std::string_view macro;
    KernelPurpose needed_for;
};

#define IBL_AS_ROW(name, needed_for) FeatureRow{Feature::name, "HAS_" #name, KernelPurpose::needed_for},
constexpr std::array feature_table{FEATURES(IBL_AS_ROW)};
#undef IBL_AS_ROW

/// How the kernels are compiled.
enum class Build {
    general,  ///< with every feature, so once for all scenes
    compact,  ///< with a scene's own, as quickly as can be
    special   ///< with a scene's own, to run as fast as can be
};

/// What a scene needs of the kernels. Special ones are built for each combination.
class Features {
public:
    /// With Feature::EVERYTHING the kernels are the general ones, whatever else is set.
    static Features everything();

    bool has(Feature feature) const { return wanted_[static_cast<std::size_t>(feature)]; }
    Features& add(Feature feature, bool is_needed = true);
    Features& add(std::span<const Material> materials);
    Features& add(const Geometry& geometry);
    Features& remove(Feature feature);

    Features built_as(Build build) const;

    /// As Settings has them.
    std::uint64_t bits() const { return wanted_.to_ullong(); }

    /// Whether the kernels have its code.
    bool is_built(Feature feature) const { return has(feature) || has(Feature::EVERYTHING); }

    /// How many rows of four floats a material takes, to have room for all parameters that are in use.
    int material_rows() const;

    /// What a kernel is built with. Features that its purpose does not need are left out, so that builds are fewer.
    std::map<std::string, int> macros(KernelPurpose purpose = KernelPurpose::lighting) const;

private:
    std::bitset<feature_table.size()> wanted_;
};

}  // namespace ibl
