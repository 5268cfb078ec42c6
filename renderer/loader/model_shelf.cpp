#include "loader/model_shelf.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl::loader {

const ModelShelf::Shelved& ModelShelf::shelved(const std::filesystem::path& file) {
    const auto [place, is_new] = by_file_.try_emplace(resolved(file));
    Shelved& entry = place->second;
    try {
        if (is_new) move_into_scene(entry, file);
    } catch (const InputError& error) {
        entry.fault = error.what();
    }
    if (!entry.fault.empty()) throw InputError(entry.fault);
    return entry;
}

void ModelShelf::move_into_scene(Shelved& entry, const std::filesystem::path& file) {
    Model& model = entry.model = load_model(file, warn_);
    for (const Mesh& mesh : model.meshes) triangles_ += std::ssize(mesh.triangles);
    for (const TextureImage& image : model.images) texels_ += std::int64_t{image.width} * image.height;
    if (triangles_ > limits::triangles || texels_ > limits::texture_texels) {
        throw InputError(fmt::format("{}: a scene may have at most {} triangles and {} texels of textures",
                                     to_utf8(file), limits::triangles, limits::texture_texels));
    }
    entry.first_mesh = static_cast<std::uint32_t>(scene_.meshes.size());
    entry.first_texturing = static_cast<std::uint32_t>(scene_.texturings.size());
    for (const Model::Look& look : model.looks) {
        for (std::optional<Texture>& texture : scene_.texturings.emplace_back(look.texturing).textures) {
            if (texture) texture->image += static_cast<std::uint32_t>(scene_.images.size());
        }
    }
    std::ranges::move(model.meshes, std::back_inserter(scene_.meshes));
    std::ranges::move(model.images, std::back_inserter(scene_.images));
    scene_.model_files.push_back(file);
    std::ranges::move(model.files, std::back_inserter(scene_.model_files));
}

void ModelShelf::place(const std::filesystem::path& file, const Object& object, const std::optional<Material>& material,
                       MaterialReader& materials) {
    const Shelved& entry = shelved(file);
    if (std::ssize(scene_.instances) + std::ssize(entry.model.parts) > limits::objects) {
        throw InputError(fmt::format("a scene's models may have at most {} parts in all", limits::objects));
    }
    for (const Model::Part& part : entry.model.parts) {
        const Model::Look& look = entry.model.looks[part.look];
        const std::optional<Material> replacement = material ? material : materials.named(look.name);
        MeshInstance instance{object, entry.first_mesh + part.mesh,
                              replacement ? 0 : entry.first_texturing + part.look};
        instance.material = materials.intern(replacement.value_or(look.material));
        if (part.transform != glm::dmat4(1)) {
            scene_.transforms.push_back(scene_.transforms[object.transform] * part.transform);
            instance.transform = static_cast<std::uint32_t>(scene_.transforms.size() - 1);
        }
        scene_.instances.push_back(instance);
    }
}

}  // namespace ibl::loader
