#include "loader/model_fit.hpp"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

#include "model/poses.hpp"
#include "scene/outer_points.hpp"

namespace ibl::loader {
namespace {

glm::dmat3 turn_to_y(UpAxis up) {
    if (up == UpAxis::y) return glm::dmat3(1);
    return up == UpAxis::z ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::dmat3(0, 1, 0, -1, 0, 0, 0, 0, 1);
}

}  // namespace

ModelFit fit_model(const ModelCache::Entry& entry, std::optional<UpAxis> up, bool normalizes) {
    const Model& model = *entry.model;
    const glm::dmat3 turn = turn_to_y(up.value_or(model.up)) * glm::transpose(turn_to_y(model.up));
    if (!normalizes || (model.parts.empty() && !entry.envelope)) return {turn};
    const auto reach = [&](const glm::dvec3& direction) {
        return entry.envelope ? OuterPoints::of(*entry.envelope).reach(direction * turn)
                              : reach_of(model, direction * turn);
    };
    const glm::dvec3 high(reach({1, 0, 0}), reach({0, 1, 0}), reach({0, 0, 1}));
    const glm::dvec3 low(-reach({-1, 0, 0}), -reach({0, -1, 0}), -reach({0, 0, -1}));
    const double scale = 1 / std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    return {glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(scale)), -(low + high) / 2.0) * glm::dmat4(turn),
            scale};
}

}  // namespace ibl::loader
