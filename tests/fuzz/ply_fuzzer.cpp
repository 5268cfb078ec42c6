#include <algorithm>
#include <cstdlib>

#include "ibl/error.hpp"
#include "model/ply_reader.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    try {
        const ibl::Mesh mesh = ibl::decode_ply({bytes, size}, "model");
        for (const glm::uvec3& corners : mesh.triangles) {
            if (std::max({corners.x, corners.y, corners.z}) >= mesh.positions.size()) std::abort();
        }
        for (const std::size_t count : {mesh.normals.size(), mesh.colors.size(), mesh.uv_sets[0].size()}) {
            if (count != 0 && count != mesh.positions.size()) std::abort();
        }
    } catch (const ibl::InputError& error) {
        if (!std::string_view(error.what()).starts_with("model:")) std::abort();
    }
    return 0;
}
