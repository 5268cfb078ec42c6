#include "model/assimp/conversion.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Exporter.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>

#include "core/color.hpp"
#include "model/assimp/materials.hpp"

namespace ibl::assimp {
namespace {

/// The files that a model names are ours to find, by our rule.
class NoFiles : public Assimp::IOSystem {
public:
    bool Exists(const char* /*file*/) const override { return false; }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
    void Close(Assimp::IOStream* /*stream*/) override {}
};

/// From an FBX's axes and unit to ours. What Assimp does about them depends on its version.
aiMatrix4x4 fbx_root(const aiMetadata& settings) {
    const auto axis = [&](const std::string& name, std::int32_t index) {
        std::int32_t sign = 1;
        settings.Get(name, index);
        settings.Get(name + "Sign", sign);
        aiVector3D direction;
        direction[static_cast<unsigned>(index) % 3] = sign < 0 ? -1 : 1;
        return direction;
    };
    float centimetres = 1;
    if (double wide = 1; !settings.Get("UnitScaleFactor", centimetres) && settings.Get("UnitScaleFactor", wide))
        centimetres = static_cast<float>(wide);
    const float metres = centimetres > 0 ? centimetres / 100 : 1;
    const aiVector3D x = axis("CoordAxis", 0) * metres;
    const aiVector3D y = axis("UpAxis", 1) * metres;
    const aiVector3D z = axis("FrontAxis", 2) * metres;
    return {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1};
}

/// Collada's root is right as it comes.
UpAxis set_upright(const aiScene& scene, ModelFormat format, double metres) {
    aiMatrix4x4& root = scene.mRootNode->mTransformation;
    if (format == ModelFormat::fbx && scene.mMetaData != nullptr) root = fbx_root(*scene.mMetaData);
    if (format == ModelFormat::stl || format == ModelFormat::three_mf) {
        const auto unit = static_cast<float>(metres);
        root = aiMatrix4x4(unit, 0, 0, 0, 0, 0, unit, 0, 0, -unit, 0, 0, 0, 0, 0, 1) * root;
    }
    return std::abs(root.b3) > std::abs(root.b2)   ? UpAxis::z
           : std::abs(root.b1) > std::abs(root.b2) ? UpAxis::x
                                                   : UpAxis::y;
}

void settle_colors(aiMesh& mesh, bool is_textured, ModelFormat format) {
    for (unsigned set = 0; set < AI_MAX_NUMBER_OF_COLOR_SETS; ++set) {
        // Beside a texture they are a game's masks, or baked light.
        if (is_textured || set > 0) delete[] std::exchange(mesh.mColors[set], nullptr);
    }
    if (!mesh.HasVertexColors(0)) return;
    for (aiColor4D& color : std::span(mesh.mColors[0], mesh.mNumVertices)) {
        if (stores_srgb(format)) color = {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), 1};
        color.a = 1;
    }
}

}  // namespace

Converted convert_to_glb(std::string_view bytes, ModelFormat format, double metres) {
    Assimp::Importer importer;
    importer.SetIOHandler(new NoFiles);
    importer.SetPropertyInteger(AI_CONFIG_PP_SBP_REMOVE, aiPrimitiveType_POINT | aiPrimitiveType_LINE);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    // An STL's normals are its faces' own at best, and often zero.
    importer.SetPropertyInteger(
        AI_CONFIG_PP_RVC_FLAGS,
        aiComponent_TANGENTS_AND_BITANGENTS | (format == ModelFormat::stl ? int{aiComponent_NORMALS} : 0));
    const std::string extension(model_extensions[static_cast<std::size_t>(format)].substr(1));
    const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, extension.c_str());
    if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
    for (aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        if (!mesh->HasFaces()) mesh->mPrimitiveTypes = aiPrimitiveType_POINT;  // and so it is removed
        for (unsigned& components : mesh->mNumUVComponents) components = std::min(components, 2U);
    }
    scene = importer.ApplyPostProcessing(aiProcess_RemoveComponent | aiProcess_Triangulate | aiProcess_SortByPType |
                                         aiProcess_TransformUVCoords);
    if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
    if (!scene->HasMeshes()) throw std::runtime_error("it has no triangles");

    const UpAxis up = set_upright(*scene, format, metres);
    std::vector<bool> has_colors(scene->mNumMaterials);
    for (aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        settle_colors(*mesh, has_color_texture(*scene->mMaterials[mesh->mMaterialIndex]), format);
        if (mesh->HasVertexColors(0)) has_colors.at(mesh->mMaterialIndex) = true;
    }
    for (unsigned i = 0; i < scene->mNumMaterials; ++i)
        make_metallic_roughness(*scene->mMaterials[i], format, has_colors[i]);

    Assimp::Exporter exporter;
    const aiExportDataBlob* blob = exporter.ExportToBlob(scene, "glb2");
    if (blob == nullptr && scene->HasAnimations()) {
        // A clip that cannot be converted need not cost the model.
        const std::unique_ptr<aiScene> still(importer.GetOrphanedScene());
        const unsigned clips = std::exchange(still->mNumAnimations, 0);
        blob = exporter.ExportToBlob(still.get(), "glb2");
        still->mNumAnimations = clips;
    }
    if (blob == nullptr) throw std::runtime_error(exporter.GetErrorString());
    return {std::string(static_cast<const char*>(blob->data), blob->size), up};
}

}  // namespace ibl::assimp
