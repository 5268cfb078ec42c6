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

/// What a scene needs of the kernels. They are built once for each combination.
class Features {
public:
    /// Such a build is slower, but serves any scene.
    static Features everything();

    bool has(Feature feature) const { return wanted_[static_cast<std::size_t>(feature)]; }
    Features& add(Feature feature, bool is_needed = true);
    Features& add(std::span<const Material> materials);
    Features& add(const Geometry& geometry);
    Features& remove(Feature feature);

    /// How many rows of four floats a material takes, to have room for all parameters that are in use.
    int material_rows() const;

    /// What a kernel is built with. Features that its purpose does not need are left out, so that builds are fewer.
    std::map<std::string, int> macros(KernelPurpose purpose = KernelPurpose::lighting) const;

private:
    std::bitset<feature_table.size()> wanted_;
};

}  // namespace ibl
