#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/observer.hpp"
#include "model/companion_file.hpp"
#include "model/gltf/json.hpp"

namespace ibl::gltf {

/// A parsed .gltf or .glb with its buffers. Its indices and ranges are unchecked, so they all go through here.
class GltfDocument {
public:
    /// `bytes` are those of `file`, or what that was converted to. Throws InputError.
    GltfDocument(std::filesystem::path file, std::string bytes, WarningSink warn, const ModelOptions& options);
    GltfDocument(const GltfDocument&) = delete;
    GltfDocument& operator=(const GltfDocument&) = delete;

    const tinygltf::Model& content() const { return content_; }
    const std::filesystem::path& file() const { return file_; }
    const CompanionFiles& companions() const { return companions_; }

    /// Fails unless the list has that element. `noun` says what it is a list of.
    template <class Element>
    const Element& at(const std::vector<Element>& list, int index, std::string_view noun) const {
        if (index < 0 || static_cast<std::size_t>(index) >= list.size()) fail_as_missing(noun, index, list.size());
        return list[static_cast<std::size_t>(index)];
    }

    std::string_view view_bytes(int buffer_view) const;
    /// Of a view that need not be one of the file's. `name` is for messages.
    std::string_view bytes_of(const tinygltf::BufferView& view, std::string_view name) const;
    /// Of all buffers together.
    std::size_t buffer_bytes() const { return buffer_bytes_; }
    /// The encoded image, wherever it is kept. It is read, or taken out of its data URI, at each call.
    std::string image_bytes(int image);
    /// Other formats name images that never came with the model. From now on, a texture does without those.
    void tolerate_missing_images() { tolerates_missing_images_ = true; }
    /// Whether the image is one of those, which is warned of.
    bool lacks_image(int image);
    /// Once it has been read, it may outlive those who listened.
    void stop_warning() { warn_ = Observer().warn; }
    /// What starts a message about the image.
    std::string image_name(int image) const;

    /// For the decoders of compressed geometry.
    tinygltf::Model& content_to_unpack() { return content_; }
    const std::vector<PackedView>& packed_views() const { return packed_views_; }
    /// Reads the plain bytes that a file may keep beside a packed view. False if it has none.
    bool open_fallback(const PackedView& packed);
    /// Fails once all that was claimed is past the limit.
    void claim_unpacked(std::size_t bytes);
    /// Gives the new buffer's index.
    int add_unpacked(std::string bytes);

    [[noreturn]] void fail(std::string_view cause) const;
    /// Says each thing once.
    void warn(const std::string& cause);

private:
    struct Chunks {
        std::string_view json;
        std::optional<std::string_view> binary;
    };

    Chunks split_glb(std::string_view glb) const;
    void add_buffer(const BufferEntry& entry, std::optional<std::string_view> binary_chunk);
    std::string_view counted_buffer(const BufferEntry& entry, std::size_t index, std::string_view bytes);
    std::string read_uri(const std::string& uri, std::string_view owner, CompanionKind kind);
    [[noreturn]] void fail_as_missing(std::string_view noun, int index, std::size_t count) const;

    std::filesystem::path file_;
    WarningSink warn_;
    CompanionFiles companions_;
    tinygltf::Model content_;
    std::deque<std::string> held_;           ///< the GLB and the other buffers, each once
    std::vector<std::string_view> buffers_;  ///< into `held_`
    std::size_t buffer_bytes_ = 0;
    std::vector<PackedView> packed_views_;
    std::map<std::size_t, BufferEntry> unopened_;  ///< fallback buffers, by their index
    std::size_t unpacked_bytes_ = 0;
    std::set<std::string> warnings_;
    bool tolerates_missing_images_ = false;
    std::map<int, bool> lacking_images_;
};

/// A null value unless there is one of that name.
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, std::string_view name);
const tinygltf::Value& member(const tinygltf::Value& object, std::string_view key);

double number_or(const tinygltf::Value& value, double fallback);
/// -1, as tinygltf has for a missing index, unless the value is a number.
int index_in(const tinygltf::Value& value);

}  // namespace ibl::gltf
