#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace draco {
class Mesh;
}

namespace ibl::gltf {

/// A mesh as Draco has compressed it. Every fault is an InputError that starts with `name`.
class DracoStream {
public:
    /// Numbers side by side, as a glTF accessor describes them.
    struct Values {
        std::string bytes;
        std::size_t count = 0;
        int type = 0;
        int component_type = 0;
    };

    /// Reads only the header. `bytes` must outlive it.
    DracoStream(std::string_view bytes, std::string name);

    /// What the header claims, and so what `decode` will allocate for.
    std::size_t triangles() const { return triangles_; }
    std::size_t vertices() const { return vertices_; }

    void decode();

    /// After `decode`.
    Values indices() const;
    Values attribute(int id) const;

    [[noreturn]] void fail(std::string_view cause) const;

private:
    std::string_view bytes_;
    std::string name_;
    std::size_t triangles_ = 0;
    std::size_t vertices_ = 0;
    std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace ibl::gltf
