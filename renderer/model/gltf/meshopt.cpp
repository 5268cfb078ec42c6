#include <fmt/format.h>
#include <meshoptimizer.h>

#include "core/wording.hpp"
#include "model/gltf/compression.hpp"

namespace ibl::gltf {
namespace {

using StreamDecoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using StreamFilter = void (*)(void*, std::size_t, std::size_t);

constexpr bool decodes_version_1 = MESHOPTIMIZER_VERSION >= 230;
#if MESHOPTIMIZER_VERSION >= 250
constexpr StreamFilter color_filter = meshopt_decodeFilterColor;
#else
constexpr StreamFilter color_filter = nullptr;
#endif

/// A compressed buffer view. The library asserts what the constructor checks.
class MeshoptStream {
public:
    MeshoptStream(const GltfDocument& document, const PackedView& view) : document_(document), view_(view) {
        choose_decoder();
        choose_filter();
        if (view.count == 0 || view.count != view.length / view.stride || view.length % view.stride != 0) {
            fail(fmt::format("claims {} elements of {} bytes, but the view has {} bytes", view.count, view.stride,
                             view.length));
        }
        bytes_ = document.bytes_of(view.source, name());
        // At the least, two bits stand for 16 bytes, or in version 1 for 256.
        const std::size_t best_ratio = is_version_1() ? 1024 : 64;
        if (view.length / best_ratio > bytes_.size()) {
            fail(fmt::format("claims {} bytes, more than its own {} can hold", view.length, bytes_.size()));
        }
    }

    /// Empty if the library can decode it.
    std::string_view unmet_need() const {
        if (view_.filter == "COLOR" && filter_ == nullptr)
            return "has the COLOR filter, which needs meshoptimizer 0.25";
        return is_version_1() && !decodes_version_1 ? "is of version 1, which needs meshoptimizer 0.23" : "";
    }

    [[noreturn]] void fail_as_too_new() const {
        fail(
            fmt::format("{}. This program was built with 0.{}, and the file has no fallback buffer; export the model "
                        "with EXT_meshopt_compression, or without compression",
                        unmet_need(), MESHOPTIMIZER_VERSION / 10));
    }

    std::string decode() const {
        std::string plain(view_.length, '\0');
        const auto* packed = reinterpret_cast<const unsigned char*>(bytes_.data());
        if (decoder_(plain.data(), view_.count, view_.stride, packed, bytes_.size()) != 0)
            fail("is damaged or cut short");
        if (filter_ != nullptr) filter_(plain.data(), view_.count, view_.stride);
        return plain;
    }

private:
    bool is_version_1() const { return view_.mode == "ATTRIBUTES" && bytes_.starts_with('\xa1'); }
    std::string name() const { return fmt::format("the meshopt stream of buffer view {}", view_.view); }
    [[noreturn]] void fail(std::string_view cause) const { document_.fail(fmt::format("{} {}", name(), cause)); }

    void check_stride(bool fits, std::string_view user) const {
        if (!fits) fail(fmt::format("has a byteStride of {}, which {} does not allow", view_.stride, user));
    }

    void choose_decoder() {
        const std::size_t stride = view_.stride;
        if (view_.mode == "ATTRIBUTES") {
            check_stride(stride > 0 && stride <= 256 && stride % 4 == 0, view_.mode);
            decoder_ = meshopt_decodeVertexBuffer;
            return;
        }
        if (view_.mode == "TRIANGLES") {
            if (view_.count % 3 != 0) fail(fmt::format("has {} indices, which make no whole triangles", view_.count));
            decoder_ = meshopt_decodeIndexBuffer;
        } else if (view_.mode == "INDICES") {
            decoder_ = meshopt_decodeIndexSequence;
        } else {
            fail(fmt::format("has the unknown mode {}", in_quotes(view_.mode)));
        }
        check_stride(stride == 2 || stride == 4, view_.mode);
    }

    void choose_filter() {
        if (view_.filter == "NONE") return;
        if (view_.mode != "ATTRIBUTES") fail("has a filter, which indices cannot have");
        if (view_.filter == "OCTAHEDRAL") {
            check_stride(view_.stride == 4 || view_.stride == 8, view_.filter);
            filter_ = meshopt_decodeFilterOct;
        } else if (view_.filter == "QUATERNION") {
            check_stride(view_.stride == 8, view_.filter);
            filter_ = meshopt_decodeFilterQuat;
        } else if (view_.filter == "EXPONENTIAL") {
            filter_ = meshopt_decodeFilterExp;
        } else if (view_.filter == "COLOR") {
            check_stride(view_.stride == 4 || view_.stride == 8, view_.filter);
            filter_ = color_filter;
        } else {
            fail(fmt::format("has the unknown filter {}", in_quotes(view_.filter)));
        }
    }

    const GltfDocument& document_;
    const PackedView& view_;
    std::string_view bytes_;
    StreamDecoder decoder_ = nullptr;
    StreamFilter filter_ = nullptr;
};

}  // namespace

void unpack_meshopt(GltfDocument& document) {
    const std::vector<PackedView>& views = document.packed_views();
    std::vector<MeshoptStream> streams;
    for (const PackedView& view : views) {
        document.claim_unpacked(view.length);
        streams.emplace_back(document, view);
    }
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (!streams[i].unmet_need().empty()) {
            if (!document.open_fallback(views[i])) streams[i].fail_as_too_new();
            continue;
        }
        tinygltf::BufferView& plain = document.content_to_unpack().bufferViews[views[i].view];
        plain.buffer = document.add_unpacked(streams[i].decode());
        plain.byteOffset = 0;
    }
}

}  // namespace ibl::gltf
