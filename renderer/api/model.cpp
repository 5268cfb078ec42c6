#include "ibl/model.hpp"

#include <limits>

#include <glm/common.hpp>

#include "api/contents.hpp"
#include "core/limits.hpp"
#include "loader/file_kinds.hpp"
#include "model/model.hpp"

namespace ibl {
namespace {

struct GrowingBox {
    glm::dvec3 low{std::numeric_limits<double>::max()};
    glm::dvec3 high = -low;

    void add(const glm::dmat4& transform, const glm::dvec3& point) {
        const glm::dvec3 placed = transform * glm::dvec4(point, 1);
        low = glm::min(low, placed);
        high = glm::max(high, placed);
    }
    void add(const glm::dmat4& transform, const Mesh& mesh) {
        for (const glm::uvec3& corners : mesh.triangles) {
            for (const unsigned vertex : {corners.x, corners.y, corners.z}) add(transform, mesh.positions[vertex]);
        }
    }
    void add(const glm::dmat4& transform, const GrowingBox& box) {
        for (int i = 0; i < 8; ++i) add(transform, glm::mix(box.low, box.high, glm::bvec3(i & 1, i & 2, i & 4)));
    }
};

/// Instances can stand for more triangles than there is time to visit. Their boxes then serve.
BoundingBox bounds_of_model(const Model& model, std::uint64_t shown_triangles) {
    if (model.parts.empty()) return {};
    GrowingBox all;
    if (shown_triangles <= static_cast<std::uint64_t>(limits::triangles)) {
        for (const Model::Part& part : model.parts) all.add(part.transform, model.meshes[part.mesh]);
    } else {
        std::vector<GrowingBox> boxes(model.meshes.size());
        for (std::size_t i = 0; i < boxes.size(); ++i) boxes[i].add(glm::dmat4(1), model.meshes[i]);
        for (const Model::Part& part : model.parts) all.add(part.transform, boxes[part.mesh]);
    }
    return {{all.low.x, all.low.y, all.low.z}, {all.high.x, all.high.y, all.high.z}};
}

}  // namespace

bool is_model_file(const std::filesystem::path& file) { return kind_of_file(file) == FileKind::model; }

ModelFacts inspect_model(const std::filesystem::path& file, const WarningSink& warn,
                         const std::vector<std::filesystem::path>& allowed_folders) {
    ModelFacts facts;
    const WarningSink tell = or_silence(warn);
    const auto model = load_model(file, [&](const std::string& text) { tell(facts.warnings.emplace_back(text)); },
                                  {.allowed_folders = allowed_folders});
    for (const Model::Part& part : model->parts) facts.triangles += model->meshes[part.mesh].triangles.size();
    for (const Mesh& mesh : model->meshes) facts.stored_triangles += mesh.triangles.size();
    facts.bounds = bounds_of_model(*model, facts.triangles);
    facts.materials = model->names.materials;
    facts.variants = model->names.variants;
    for (const Model::Camera& camera : model->cameras) facts.cameras.push_back(camera.name);
    facts.lights = model->names.lights;
    facts.extensions = model->names.extensions;
    for (const auto& [name, seconds] : model->clips) facts.animations.push_back({name, seconds});
    return facts;
}

}  // namespace ibl
