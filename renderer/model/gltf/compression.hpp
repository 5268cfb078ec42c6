#pragma once

#include "model/gltf/document.hpp"

/// Each of these decodes all streams of its kind, and leaves the document as if it had never been compressed. What the
/// streams claim is checked before any is decoded.
namespace ibl::gltf {

/// The buffer views of EXT_meshopt_compression and KHR_meshopt_compression. One that the installed library is too old
/// for is read from its fallback buffer.
void unpack_meshopt(GltfDocument& document);

/// The primitives of KHR_draco_mesh_compression.
void unpack_draco(GltfDocument& document);

}  // namespace ibl::gltf
