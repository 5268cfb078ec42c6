#include "prepare/features.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "scene/material_traits.hpp"

namespace ibl {

Features Features::everything() {
    Features features;
    features.wanted_.set();
    return features;
}

Features& Features::add(Feature feature, bool is_needed) {
    if (is_needed) wanted_.set(static_cast<std::size_t>(feature));
    return *this;
}

Features& Features::add(std::span<const Material> materials) {
    for (const FeatureRow& row : feature_table)
        add(row.feature, std::ranges::any_of(materials, [&](const Material& one) { return needs(one, row.feature); }));
    return *this;
}

Features& Features::add(const Geometry& geometry) {
    const bool has_meshes = !geometry.instances.list.empty();
    return add(Feature::ELLIPSOIDS, !geometry.ellipsoids.empty())
        .add(Feature::TREE, has_meshes || !geometry.nodes.empty())
        .add(Feature::SHAPE_NODES, !geometry.nodes.empty())
        .add(Feature::MESHES, has_meshes);
}

Features& Features::remove(Feature feature) {
    wanted_.reset(static_cast<std::size_t>(feature));
    return *this;
}

Features Features::built_as(Build build) const {
    return Features(*this)
        .remove(Feature::EVERYTHING)
        .remove(Feature::COMPACT_CODE)
        .add(Feature::EVERYTHING, build == Build::general)
        .add(Feature::COMPACT_CODE, build != Build::special);
}

int Features::material_rows() const {
    int rows = 0;
    for (const ParameterRow& row : parameter_table) {
        if (!row.feature || has(*row.feature)) rows = std::max(rows, row.place / 4 + 1);
    }
    return rows;
}

std::map<std::string, int> Features::macros(KernelPurpose purpose) const {
    std::map<std::string, int> macros{
        {"MATERIAL_ROWS", (has(Feature::EVERYTHING) ? everything() : *this).material_rows()}};
    for (const FeatureRow& row : feature_table)
        macros.emplace(row.macro, is_built(row.feature) && row.needed_for <= purpose ? 1 : 0);
    for (const ParameterRow& row : parameter_table) macros["PARAMETER_" + upper_case(row.key)] = row.place;
    return macros;
}

}  // namespace ibl
