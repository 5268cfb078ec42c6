#include "model/assimp/materials.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>

#include "core/color.hpp"

namespace ibl::assimp {
namespace {

/// The first that `from` has of `sources`, with its wrapping and its coordinates. False if it has none.
bool copy_texture(const aiMaterial& from, std::initializer_list<aiTextureType> sources, aiTextureType target,
                  aiMaterial& to) {
    for (const aiTextureType source : sources) {
        if (aiString file; from.GetTexture(source, 0, &file) != aiReturn_SUCCESS || file.length == 0) continue;
        for (const aiMaterialProperty* own : std::span(from.mProperties, from.mNumProperties)) {
            if (own->mSemantic == source && own->mIndex == 0)
                to.AddBinaryProperty(own->mData, own->mDataLength, own->mKey.C_Str(), target, 0, own->mType);
        }
        return true;
    }
    return false;
}

/// From Phong's exponent, as Blender's importer of FBX has it.
float roughness_of(const aiMaterial& material) {
    float shininess = 0;
    if (float own = 0; material.Get(AI_MATKEY_ROUGHNESS_FACTOR, own) == aiReturn_SUCCESS) return own;
    if (material.Get(AI_MATKEY_SHININESS, shininess) != aiReturn_SUCCESS || shininess <= 0) return 0.6F;
    return std::max(1 - std::sqrt(shininess) / 10, 0.1F);
}

aiColor4D color_of(const aiMaterial& material, ModelFormat format, bool is_colored_otherwise) {
    constexpr float plain = 0.6F;
    aiColor4D color(plain, plain, plain, 1);
    aiString name;
    material.Get(AI_MATKEY_NAME, name);
    const bool is_made_up = format == ModelFormat::stl || std::string_view(name.C_Str()) == AI_DEFAULT_MATERIAL_NAME;
    if (!is_made_up && material.Get(AI_MATKEY_BASE_COLOR, color) != aiReturn_SUCCESS)
        material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    if (!is_made_up && stores_srgb(format))
        color = {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), color.a};
    float opacity = format == ModelFormat::three_mf ? color.a : 1;
    material.Get(AI_MATKEY_OPACITY, opacity);
    // Exporters disagree on which end is opaque, and nobody means a surface that cannot be seen.
    color.a = opacity > 0 ? opacity : 1;
    return is_colored_otherwise ? aiColor4D(1, 1, 1, color.a) : color;
}

}  // namespace

bool has_color_texture(const aiMaterial& material) {
    return material.GetTextureCount(aiTextureType_BASE_COLOR) + material.GetTextureCount(aiTextureType_DIFFUSE) > 0;
}

void make_metallic_roughness(aiMaterial& material, ModelFormat format, bool has_colors) {
    aiMaterial plain;
    if (aiString name; material.Get(AI_MATKEY_NAME, name) == aiReturn_SUCCESS) plain.AddProperty(&name, AI_MATKEY_NAME);
    const bool is_textured =
        copy_texture(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, aiTextureType_BASE_COLOR, plain);
    copy_texture(material, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}, aiTextureType_NORMALS, plain);
    const aiColor4D color = color_of(material, format, is_textured || (has_colors && stores_srgb(format)));
    plain.AddProperty(&color, 1, AI_MATKEY_BASE_COLOR);
    const aiString mode(color.a < 1 || material.GetTextureCount(aiTextureType_OPACITY) > 0 ? "BLEND" : "OPAQUE");
    plain.AddProperty(&mode, AI_MATKEY_GLTF_ALPHAMODE);

    aiColor3D emission(1, 1, 1);
    if (copy_texture(material, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}, aiTextureType_EMISSIVE, plain) ||
        material.Get(AI_MATKEY_COLOR_EMISSIVE, emission) == aiReturn_SUCCESS)
        plain.AddProperty(&emission, 1, AI_MATKEY_COLOR_EMISSIVE);

    float metallic = 0;
    material.Get(AI_MATKEY_METALLIC_FACTOR, metallic);
    // glTF has one texture for both, so a grey one serves only where nothing is metal.
    const bool varies =
        metallic == 0 && copy_texture(material, {aiTextureType_DIFFUSE_ROUGHNESS}, aiTextureType_UNKNOWN, plain);
    const float roughness = varies ? 1 : roughness_of(material);
    plain.AddProperty(&metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    plain.AddProperty(&roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    const int both_sides = 1;
    plain.AddProperty(&both_sides, 1, AI_MATKEY_TWOSIDED);
    material.Clear();
    aiMaterial::CopyPropertyList(&material, &plain);
}

}  // namespace ibl::assimp
