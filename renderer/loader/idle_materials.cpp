#include "loader/idle_materials.hpp"

#include <set>
#include <vector>

#include "core/wording.hpp"

namespace ibl::loader {

void warn_of_idle_materials(const Value& materials, const Scene& scene) {
    const Document& document = materials.document();
    // After a fault, the model that has the name may be the one that is missing.
    if (scene.models.empty() || document.failures() > 0) return;
    std::set<std::string_view> in_models;
    for (const auto& model : scene.models)
        in_models.insert(model->names.materials.begin(), model->names.materials.end());
    const std::vector<std::string_view> known(in_models.begin(), in_models.end());

    constexpr int most_warnings = 20;
    int warnings = 0;
    for (std::uint32_t index = 0; index < materials.size(); ++index) {
        const Value entry = materials[index];
        if (document.is_material_named(entry.key()) || in_models.contains(entry.key())) continue;
        if (++warnings > most_warnings) return materials.warn("further entries have no effect either");
        entry.warn("has no effect, as no object uses it and no model has a material of this name" +
                   suggestion(entry.key(), known));
    }
}

}  // namespace ibl::loader
