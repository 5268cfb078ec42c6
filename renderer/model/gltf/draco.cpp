#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "model/gltf/compression.hpp"
#include "model/gltf/draco_stream.hpp"

namespace ibl::gltf {
namespace {

constexpr const char* draco_extension = "KHR_draco_mesh_compression";

/// A stream, and the primitives that share it.
struct DracoUse {
    DracoStream stream;
    std::vector<tinygltf::Primitive*> primitives;
};

class DracoUnpacker {
public:
    explicit DracoUnpacker(GltfDocument& document) : document_(document), content_(document.content_to_unpack()) {}

    void run() {
        for (tinygltf::Mesh& mesh : content_.meshes) {
            for (tinygltf::Primitive& primitive : mesh.primitives) {
                if (needs_stream(primitive)) note(primitive);
            }
        }
        // Each is let go as soon as its values are in the document.
        for (; !uses_.empty(); uses_.erase(uses_.begin())) unpack(uses_.begin()->second);
    }

private:
    const tinygltf::Accessor& accessor_at(int index) const {
        return document_.at(content_.accessors, index, "accessor");
    }
    const tinygltf::Accessor& positions(const tinygltf::Primitive& primitive) const {
        return accessor_at(primitive.attributes.at("POSITION"));
    }

    /// A file that does not require Draco also holds the values as they were, which are better.
    bool needs_stream(const tinygltf::Primitive& primitive) const {
        if (!primitive.extensions.contains(draco_extension) || !primitive.attributes.contains("POSITION")) return false;
        if (primitive.mode != TINYGLTF_MODE_TRIANGLES && primitive.mode != TINYGLTF_MODE_TRIANGLE_STRIP) return false;
        return std::ranges::count(content_.extensionsRequired, draco_extension) > 0 ||
               positions(primitive).bufferView == -1;
    }

    void note(tinygltf::Primitive& primitive) {
        const int view = index_in(member(extension(primitive.extensions, draco_extension), "bufferView"));
        auto use = uses_.find(view);
        if (use == uses_.end()) {
            const std::string name =
                fmt::format("{}: the Draco stream in buffer view {}", to_utf8(document_.file()), view);
            use = uses_.emplace(view, DracoUse{DracoStream(document_.view_bytes(view), name), {}}).first;
            check_claims(use->second.stream, primitive);
        }
        use->second.primitives.push_back(&primitive);
    }

    void check_claims(const DracoStream& stream, const tinygltf::Primitive& primitive) {
        triangles_ += stream.triangles();
        vertices_ += stream.vertices();
        constexpr auto most = static_cast<std::size_t>(limits::triangles);
        if (triangles_ > most || vertices_ > 3 * most) {
            stream.fail(
                fmt::format("claims {} triangles and {} vertices, which takes the file past the limit of {} "
                            "triangles",
                            stream.triangles(), stream.vertices(), most));
        }
        // Encoders drop faces and split vertices without always saying so, and this leaves room for both.
        const std::size_t vertices = positions(primitive).count;
        const std::size_t corners = primitive.indices == -1 ? vertices : accessor_at(primitive.indices).count;
        if (stream.triangles() > corners || stream.vertices() > std::max(vertices, corners)) {
            stream.fail(
                fmt::format("claims {} triangles and {} vertices, but its primitive has {} indices and {} "
                            "vertices",
                            stream.triangles(), stream.vertices(), corners, vertices));
        }
    }

    void unpack(DracoUse& use) {
        use.stream.decode();
        const int indices = add_accessor(store(use.stream.indices()));
        std::map<int, tinygltf::Accessor> by_id;
        for (tinygltf::Primitive* primitive : use.primitives) {
            const tinygltf::Value& ids = member(extension(primitive->extensions, draco_extension), "attributes");
            if (!ids.Has("POSITION")) use.stream.fail("is given no POSITION among its attributes");
            primitive->indices = indices;
            primitive->mode = TINYGLTF_MODE_TRIANGLES;
            for (auto& [name, accessor] : primitive->attributes) {
                if (!ids.Has(name)) continue;
                const int id = index_in(ids.Get(name));
                if (!by_id.contains(id)) by_id.emplace(id, store(use.stream.attribute(id)));
                // A new accessor, since primitives with other streams may share the old one.
                tinygltf::Accessor plain = by_id.at(id);
                plain.normalized = accessor_at(accessor).normalized;
                accessor = add_accessor(std::move(plain));
            }
        }
    }

    tinygltf::Accessor store(DracoStream::Values values) {
        document_.claim_unpacked(values.bytes.size());
        tinygltf::Accessor accessor;
        accessor.bufferView = static_cast<int>(content_.bufferViews.size());
        accessor.count = values.count;
        accessor.type = values.type;
        accessor.componentType = values.component_type;
        tinygltf::BufferView& view = content_.bufferViews.emplace_back();
        view.byteLength = values.bytes.size();
        view.buffer = document_.add_unpacked(std::move(values.bytes));
        return accessor;
    }

    int add_accessor(tinygltf::Accessor accessor) {
        content_.accessors.push_back(std::move(accessor));
        return static_cast<int>(content_.accessors.size() - 1);
    }

    GltfDocument& document_;
    tinygltf::Model& content_;
    std::map<int, DracoUse> uses_;  ///< by buffer view
    std::size_t triangles_ = 0;
    std::size_t vertices_ = 0;
};

}  // namespace

void unpack_draco(GltfDocument& document) { DracoUnpacker(document).run(); }

}  // namespace ibl::gltf
