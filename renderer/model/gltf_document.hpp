#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/observer.hpp"
#include "model/gltf_library.hpp"

namespace ibl::gltf {

/// A parsed .gltf or .glb with its buffers. tinygltf checks few indices and ranges, so they all go through here.
class GltfDocument {
public:
    /// Throws InputError.
    GltfDocument(std::filesystem::path file, WarningSink warn);

    const tinygltf::Model& content() const { return content_; }
    /// All that have been read so far.
    const std::vector<std::filesystem::path>& files() const { return files_; }

    /// Fails unless the list has that element. `noun` says what it is a list of.
    template <class Element>
    const Element& at(const std::vector<Element>& list, int index, std::string_view noun) const {
        if (index < 0 || static_cast<std::size_t>(index) >= list.size()) fail_as_missing(noun, index, list.size());
        return list[static_cast<std::size_t>(index)];
    }

    std::string_view view_bytes(int buffer_view) const;
    /// Of all buffers together.
    std::size_t buffer_bytes() const { return buffer_bytes_; }
    /// The encoded image, wherever it is kept.
    std::string image_bytes(int image);
    /// What starts a message about the image.
    std::string image_name(int image) const;

    [[noreturn]] void fail(std::string_view cause) const;
    /// Says each thing once.
    void warn(const std::string& cause);

private:
    struct OuterBuffer {
        std::size_t index = 0;
        std::string uri;
        double length = 0;
    };

    std::string_view json_chunk(std::string_view glb) const;
    /// Refuses what tinygltf would crash on or explain badly, and lists the buffers that it will ask for.
    void survey(const std::string& json, bool is_binary);
    void parse(std::string_view bytes, bool is_binary);
    std::vector<unsigned char> read_next_buffer();
    std::string read_uri(const std::string& uri, std::string_view owner);
    [[noreturn]] void fail_as_missing(std::string_view noun, int index, std::size_t count) const;

    std::filesystem::path file_;
    WarningSink warn_;
    tinygltf::Model content_;
    std::vector<std::filesystem::path> files_;
    std::vector<OuterBuffer> outer_buffers_;
    std::size_t next_buffer_ = 0;
    std::size_t buffer_bytes_ = 0;
    std::set<std::string> warnings_;
};

/// A null value unless there is one of that name.
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);

double number_or(const tinygltf::Value& value, double fallback);
/// -1, as tinygltf has for a missing index, unless the value is an integer.
int index_in(const tinygltf::Value& value);

}  // namespace ibl::gltf
