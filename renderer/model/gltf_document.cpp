#include "model/gltf_document.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>
#include <sstream>

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "loader/json_parser.hpp"

namespace ibl::gltf {
using namespace loader;
namespace {

constexpr auto known_extensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "KHR_materials_clearcoat", "KHR_materials_emissive_strength", "KHR_materials_ior",
     "KHR_materials_transmission", "KHR_mesh_quantization", "KHR_texture_transform"});

bool is_known_extension(std::string_view name) {
    return std::ranges::find(known_extensions, name) != known_extensions.end();
}

const tinygltf::Value& null_value() {
    static const tinygltf::Value null;
    return null;
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        std::uint8_t byte = 0;
        const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                               std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ptr == &uri[i + 1] + 2;
        text += is_escape ? static_cast<char>(byte) : uri[i];
        if (is_escape) i += 2;
    }
    return text;
}

/// With a scheme or a host. A single letter before the colon is a Windows drive.
bool is_url(std::string_view name) {
    const std::size_t mark = name.find_first_of(":/");
    return name.starts_with("//") || name.starts_with("\\\\") ||
           (mark != std::string_view::npos && mark > 1 && name[mark] == ':');
}

std::string_view text_or_empty(const JsonTree& tree, const Node* node) {
    return node != nullptr && node->kind == Kind::text ? tree.text(*node) : std::string_view();
}

std::vector<Node> list_or_empty(const JsonTree& tree, const Node* node) {
    if (node == nullptr || node->kind != Kind::list) return {};
    const auto children = tree.children(*node);
    return {children.begin(), children.end()};
}

/// tinygltf's complaints on one line, but for the one about a property that is in fact optional.
std::string tidy_complaints(const std::string& lines) {
    constexpr std::size_t enough = 160;
    std::string text;
    std::istringstream stream(lines);
    for (std::string line; text.size() < enough && std::getline(stream, line);) {
        if (line.empty() || line.starts_with("'inverseBindMatrices' property is missing")) continue;
        if (line.size() > enough) line = line.substr(0, enough) + "...";
        std::ranges::replace_if(
            line, [](char c) { return c < ' ' || c > '~'; }, '?');
        text += (text.empty() ? "" : " ") + line;
    }
    return text;
}

/// Keeps the bytes of a data URI, to be decoded only if a material uses them.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
    return true;
}

}  // namespace

GltfDocument::GltfDocument(std::filesystem::path file, WarningSink warn)
    : file_(std::move(file)), warn_(std::move(warn)), files_{file_} {
    if (readable_size(file_) > std::numeric_limits<std::uint32_t>::max()) fail("a glTF file must be under 4 GiB");
    const std::string bytes = read_file(file_);
    const bool is_binary = bytes.starts_with("glTF");
    std::string_view json = is_binary ? json_chunk(bytes) : bytes;
    if (json.starts_with("\xef\xbb\xbf")) json.remove_prefix(3);
    survey(std::string(json), is_binary);
    parse(bytes, is_binary);

    for (const tinygltf::Buffer& buffer : content_.buffers) buffer_bytes_ += buffer.data.size();
    for (const std::string& name : content_.extensionsUsed) {
        if (is_known_extension(name)) continue;
        this->warn(fmt::format("the extension {} is not supported, and is ignored", printable(name)));
    }
}

std::string_view GltfDocument::json_chunk(std::string_view glb) const {
    const auto word_at = [&](std::uint64_t offset) -> std::uint64_t {
        std::uint32_t word = 0;
        if (offset + sizeof word > glb.size()) fail("the file is cut short: it ends in a header");
        std::memcpy(&word, &glb[offset], sizeof word);
        return word;
    };
    if (word_at(4) != 2) fail(fmt::format("it is glTF {}, and only glTF 2 is read", word_at(4)));
    const std::uint64_t length = word_at(8);
    if (length > glb.size()) fail(fmt::format("the file is cut short: it has {} of its {} bytes", glb.size(), length));

    constexpr std::uint64_t chunk_header = 8;
    const auto end_of_chunk = [&](std::uint64_t start) {
        const std::uint64_t end = start + chunk_header + word_at(start);
        if (end > length) fail(fmt::format("the file is damaged: the chunk at byte {} runs past its end", start));
        return end;
    };
    constexpr std::uint64_t first_chunk = 12;
    const std::uint64_t json_end = end_of_chunk(first_chunk);
    if (json_end < length) end_of_chunk(json_end);
    return glb.substr(first_chunk + chunk_header, word_at(first_chunk));
}

void GltfDocument::survey(const std::string& json, bool is_binary) {
    JsonTree tree;
    const std::variant<Node, SyntaxFault> parsed = parse_json(json, tree);
    if (const auto* fault = std::get_if<SyntaxFault>(&parsed)) {
        const auto line = 1 + std::ranges::count(std::string_view(json).substr(0, fault->offset), '\n');
        fail(fmt::format("it is not valid glTF: line {} of its JSON: {}", line, fault->cause));
    }
    const Node& root = std::get<Node>(parsed);
    const Node* asset = tree.find(root, "asset");
    const std::string_view version = text_or_empty(tree, asset != nullptr ? tree.find(*asset, "version") : nullptr);
    if (version.empty()) fail("it is not glTF 2: it has no asset.version");
    if (!version.starts_with('2')) fail(fmt::format("it is glTF {}, and only glTF 2 is read", printable(version)));

    for (const Node& required : list_or_empty(tree, tree.find(root, "extensionsrequired"))) {
        const std::string_view name = text_or_empty(tree, &required);
        if (is_known_extension(name)) continue;
        fail(fmt::format("it requires the extension {}, which is not supported", printable(name)));
    }
    const std::vector<Node> buffers = list_or_empty(tree, tree.find(root, "buffers"));
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        const Node* length = tree.find(buffers[i], "bytelength");
        if (length == nullptr || length->kind != Kind::number || length->number < 1) {
            fail(fmt::format("buffer {} needs a byteLength of 1 or more", i));
        }
        std::string uri(text_or_empty(tree, tree.find(buffers[i], "uri")));
        if (uri.empty() && (i > 0 || !is_binary)) fail(fmt::format("buffer {} has no uri", i));
        if (!uri.empty() && !tinygltf::IsDataURI(uri)) outer_buffers_.push_back({i, std::move(uri), length->number});
    }
}

void GltfDocument::parse(std::string_view bytes, bool is_binary) {
    // The names that tinygltf passes have lost their plus signs, so buffers are known by their order instead.
    tinygltf::FsCallbacks access{};
    access.user_data = this;
    access.FileExists = [](const std::string&, void*) { return true; };
    access.ExpandFilePath = [](const std::string& name, void*) { return name; };
    access.ReadWholeFile = [](std::vector<unsigned char>* data, std::string*, const std::string&, void* self) {
        *data = static_cast<GltfDocument*>(self)->read_next_buffer();
        return true;
    };
    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks(access);
    parser.SetImageLoader(keep_encoded, nullptr);

    std::string errors;
    std::string remarks;
    const auto size = static_cast<unsigned>(bytes.size());
    const auto* binary = reinterpret_cast<const unsigned char*>(bytes.data());
    bool parsed = false;
    try {
        parsed = is_binary ? parser.LoadBinaryFromMemory(&content_, &errors, &remarks, binary, size)
                           : parser.LoadASCIIFromString(&content_, &errors, &remarks, bytes.data(), size, "");
    } catch (const std::out_of_range&) {
        fail("it is not valid glTF: a buffer or an image is empty");
    }
    // It also reports success after leaving out a primitive or a texture that it could not parse.
    const std::string complaints = tidy_complaints(errors);
    if (!complaints.empty()) fail(fmt::format("it is not valid glTF: {}", complaints));
    if (!parsed) fail("it is not valid glTF: a required property is missing or has the wrong type");
}

std::vector<unsigned char> GltfDocument::read_next_buffer() {
    if (next_buffer_ == outer_buffers_.size()) fail("it is not valid glTF: its buffers are listed twice");
    const auto& [index, uri, length] = outer_buffers_[next_buffer_++];
    const std::string bytes = read_uri(uri, fmt::format("buffer {}", index));
    if (static_cast<double>(bytes.size()) < length) {
        fail(fmt::format("buffer {} is cut short: {} has {} of its {} bytes", index, in_quotes(uri), bytes.size(),
                         length));
    }
    return {bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(length)};
}

std::string GltfDocument::read_uri(const std::string& uri, std::string_view owner) {
    if (uri.starts_with("data:")) {
        // tinygltf knows only a few media types, and the type does not matter.
        const std::size_t payload = uri.find(";base64,");
        std::vector<unsigned char> bytes;
        std::string type;
        if (payload == std::string::npos ||
            !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + uri.substr(payload), 0, false)) {
            fail(fmt::format("{}: its data URI is not base64", owner));
        }
        return {bytes.begin(), bytes.end()};
    }
    const std::string name = percent_decoded(uri);
    if (is_url(name)) fail(fmt::format("{}: {} is a URL, and nothing is ever fetched", owner, in_quotes(uri)));
    if (name.find('\0') != std::string::npos) fail(fmt::format("{}: {} is no file name", owner, in_quotes(uri)));
    try {
        return read_file(files_.emplace_back(file_.parent_path() / path_from_utf8(name)));
    } catch (const InputError& error) {
        fail(fmt::format("{}: {}", owner, error.what()));
    }
}

std::string_view GltfDocument::view_bytes(int buffer_view) const {
    const tinygltf::BufferView& view = at(content_.bufferViews, buffer_view, "buffer view");
    const std::vector<unsigned char>& data = at(content_.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset) {
        fail(fmt::format("buffer view {} runs past the end of buffer {}, which has {} bytes", buffer_view, view.buffer,
                         data.size()));
    }
    return {reinterpret_cast<const char*>(data.data()) + view.byteOffset, view.byteLength};
}

std::string GltfDocument::image_bytes(int image) {
    const tinygltf::Image& source = at(content_.images, image, "image");
    if (source.bufferView != -1) return std::string(view_bytes(source.bufferView));
    if (source.uri.empty()) return {source.image.begin(), source.image.end()};
    return read_uri(source.uri, fmt::format("image {}", image));
}

std::string GltfDocument::image_name(int image) const {
    const tinygltf::Image& source = at(content_.images, image, "image");
    const std::string& label = source.uri.empty() ? source.name : source.uri;
    return fmt::format("{}: image {}{}", to_utf8(file_), image, label.empty() ? "" : " (" + printable(label) + ")");
}

void GltfDocument::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", to_utf8(file_), cause));
}

void GltfDocument::fail_as_missing(std::string_view noun, int index, std::size_t count) const {
    if (index == -1) fail(fmt::format("a reference to its {}s is missing", noun));
    fail(fmt::format("{} {} is out of range: the file has {}", noun, index, count));
}

void GltfDocument::warn(const std::string& cause) {
    if (warnings_.insert(cause).second) warn_(fmt::format("{}: {}", to_utf8(file_), cause));
}

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
    const auto found = extensions.find(name);
    return found != extensions.end() ? found->second : null_value();
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key) {
    return object.Has(key) ? object.Get(key) : null_value();
}

double number_or(const tinygltf::Value& value, double fallback) {
    return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

int index_in(const tinygltf::Value& value) { return value.IsInt() ? value.Get<int>() : -1; }

}  // namespace ibl::gltf
