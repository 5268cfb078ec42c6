#include "model/rectangle.hpp"

#include "model/model.hpp"

namespace ibl {

std::shared_ptr<const Model> unit_rectangle() {
    static const auto shared = [] {
        Model model{.parts = {{}}, .materials = {{"", Material()}}};
        Mesh& mesh = model.meshes.emplace_back();
        mesh.positions = {{-0.5F, -0.5F, 0}, {0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}, {-0.5F, 0.5F, 0}};
        mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
        mesh.uv_sets[0] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
        return std::make_shared<const Model>(checked_model(std::move(model), "rectangle"));
    }();
    return shared;
}

}  // namespace ibl
