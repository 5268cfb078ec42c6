#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "model/gltf/library.hpp"

namespace ibl::gltf {

struct BufferEntry {
    std::string uri;  ///< empty for a GLB's own
    std::size_t length = 0;
    bool is_fallback = false;  ///< only for readers that cannot decode its meshopt streams
};

/// What EXT_meshopt_compression or KHR_meshopt_compression says of a buffer view.
struct PackedView {
    std::size_t view = 0;
    std::size_t length = 0;  ///< of that view
    tinygltf::BufferView source;
    std::size_t count = 0;
    std::size_t stride = 0;
    std::string mode;
    std::string filter = "NONE";
};

/// What the JSON of a glTF file says. No URI has been opened or decoded, and no index checked.
struct Description {
    tinygltf::Model content;  ///< without buffers
    std::vector<BufferEntry> buffers;
    std::vector<PackedView> packed_views;
    std::vector<std::string> ignored_extensions;  ///< that might have changed the picture
};

/// Throws an InputError that starts with `file`, also for another version or a required extension that is not known.
/// tinygltf's own loader is not used: it copies every buffer, misreads some URIs and has no limit on nesting.
Description read_description(std::string_view json, const std::string& file);

}  // namespace ibl::gltf
