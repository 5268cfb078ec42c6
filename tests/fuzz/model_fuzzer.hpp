#pragma once

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "core/files.hpp"
#include "ibl/error.hpp"
#include "model/model.hpp"

namespace ibl::test {

/// In the current folder. It holds the input, and `t.tga`, a texture of one texel.
inline const std::filesystem::path& model_folder() {
    static const std::filesystem::path folder = [] {
        std::filesystem::create_directory("fuzzed-model");
        write_file("fuzzed-model/t.tga", std::string_view("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08\3\2\1\4", 22));
        return "fuzzed-model";
    }();
    return folder;
}

/// Not with `write_file`, which waits for the disk.
inline void put_model_file(const char* name, std::string_view bytes) {
    std::ofstream(model_folder() / name, std::ios::binary) << bytes;
}

inline void require_sound(const Mesh& mesh) {
    for (const glm::uvec3& corners : mesh.triangles) {
        if (std::max({corners.x, corners.y, corners.z}) >= mesh.positions.size()) std::abort();
    }
    for (const std::size_t count : {mesh.normals.size(), mesh.tangents.size(), mesh.colors.size(),
                                    mesh.uv_sets[0].size(), mesh.uv_sets[1].size()}) {
        if (count != 0 && count != mesh.positions.size()) std::abort();
    }
}

/// Aborts unless the bytes give sound meshes, or an InputError that names a file of the model.
inline void fuzz_model(const char* name, std::string_view bytes) {
    put_model_file(name, bytes);
    try {
        const auto loaded = load_model(model_folder() / name, [](const std::string&) {});
        const Model& model = *loaded;
        for (const Model::Part& part : model.parts) {
            if (part.mesh >= model.meshes.size()) std::abort();
        }
        std::ranges::for_each(model.meshes, require_sound);
    } catch (const InputError& error) {
        if (!std::string_view(error.what()).starts_with(model_folder().string())) std::abort();
    }
}

}  // namespace ibl::test

// Stands in for the real one, so that an input cannot make the fuzzer read a file outside its folder.
// NOLINTNEXTLINE(misc-definitions-in-headers): a fuzzer is one file
std::string ibl::read_file(const std::filesystem::path& path) {
    std::error_code ignored;
    if (path.parent_path() != test::model_folder() || !std::filesystem::is_regular_file(path, ignored)) {
        throw InputError(test::model_folder().string() + ": it has no such file");
    }
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}
