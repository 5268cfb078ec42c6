#include "model/gltf/document.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "model/texture_file.hpp"

namespace ibl::gltf {
namespace {

const tinygltf::Value& null_value() {
    static const tinygltf::Value null;
    return null;
}

/// With a scheme other than `file`, and a host. A single letter before the colon is a Windows drive.
bool is_url(std::string_view uri) {
    const std::size_t mark = uri.find_first_of(":/");
    return mark != std::string_view::npos && mark > 1 && uri.substr(mark).starts_with("://") &&
           lower_case(uri.substr(0, mark)) != "file";
}

/// Whether it is a URL if no file is found for it. Exporters leave colons unescaped, and write their servers' paths.
bool may_be_url(std::string_view uri) {
    const std::size_t mark = uri.find_first_of(":/ ");
    return uri.starts_with("//") || uri.starts_with("\\\\") ||
           (mark != std::string_view::npos && mark > 1 && uri[mark] == ':');
}

bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }

}  // namespace

GltfDocument::GltfDocument(std::filesystem::path file, std::string bytes, WarningSink warn, const ModelOptions& options)
    : file_(std::move(file)), warn_(std::move(warn)), companions_(file_, options) {
    if (bytes.size() > std::numeric_limits<std::uint32_t>::max()) fail("a glTF file must be under 4 GiB");
    const std::string& whole = held_.emplace_back(utf16_as_utf8(std::move(bytes), to_utf8(file_)));
    const Chunks chunks = whole.starts_with("glTF") ? split_glb(whole) : Chunks{whole};
    Description description = read_description(chunks.json, to_utf8(file_));
    if (!chunks.binary) held_.clear();
    content_ = std::move(description.content);
    packed_views_ = std::move(description.packed_views);
    for (const BufferEntry& entry : description.buffers) add_buffer(entry, chunks.binary);

    for (const std::string& name : description.ignored_extensions)
        this->warn(fmt::format("the extension {} is not supported, and is ignored", printable(name)));
}

GltfDocument::Chunks GltfDocument::split_glb(std::string_view glb) const {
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
    const auto chunk_at = [&](std::uint64_t start) {
        if (start + chunk_header + word_at(start) > length) {
            fail(fmt::format("the file is damaged: the chunk at byte {} runs past its end", start));
        }
        return glb.substr(start + chunk_header, word_at(start));
    };
    std::uint64_t start = 12;
    Chunks chunks{chunk_at(start)};
    const auto type = [&] { return glb.substr(start + 4, 4); };
    if (type() != "JSON") fail(fmt::format("the file is damaged: the chunk at byte {} is not of the type JSON", start));
    // Chunks of other types are for extensions, and must be passed over.
    for (start += chunk_header + chunks.json.size(); start + chunk_header <= length && !chunks.binary;) {
        const std::string_view chunk = chunk_at(start);
        if (type() == std::string_view("BIN\0", 4) || type() == "BIN ") chunks.binary = chunk;
        start += chunk_header + chunk.size();
    }
    return chunks;
}

void GltfDocument::add_buffer(const BufferEntry& entry, std::optional<std::string_view> binary_chunk) {
    const std::size_t index = buffers_.size();
    const std::string name = fmt::format("buffer {}", index);
    if (binary_chunk && index == 0 && entry.uri.empty()) {
        buffers_.push_back(counted_buffer(entry, index, *binary_chunk));
    } else if (!packed_views_.empty() && (entry.is_fallback || entry.uri.empty())) {
        // It stands for what meshopt streams decode to.
        buffers_.emplace_back();
        unopened_.emplace(index, entry);
    } else {
        if (entry.uri.empty()) fail(name + " has no uri, and no binary chunk holds it");
        buffers_.push_back(
            counted_buffer(entry, index, held_.emplace_back(read_uri(entry.uri, name, CompanionKind::data))));
    }
}

std::string_view GltfDocument::counted_buffer(const BufferEntry& entry, std::size_t index, std::string_view bytes) {
    if (bytes.size() < entry.length) {
        fail(fmt::format("buffer {} is cut short: {} has {} of its {} bytes", index,
                         entry.uri.empty() ? "the binary chunk" : in_quotes(entry.uri), bytes.size(), entry.length));
    }
    buffer_bytes_ += entry.length;
    return bytes.substr(0, entry.length);
}

bool GltfDocument::open_fallback(const PackedView& packed) {
    const auto found = unopened_.find(static_cast<std::size_t>(content_.bufferViews[packed.view].buffer));
    if (found == unopened_.end()) return true;
    const auto& [index, entry] = *found;
    if (entry.uri.empty()) return false;
    const std::string name = fmt::format("buffer {}, the fallback of a meshopt stream that cannot be decoded", index);
    buffers_[index] = counted_buffer(entry, index, held_.emplace_back(read_uri(entry.uri, name, CompanionKind::data)));
    unopened_.erase(found);
    return true;
}

std::string GltfDocument::read_uri(const std::string& uri, std::string_view owner, CompanionKind kind) {
    if (is_data_uri(uri)) {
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
    const std::string as_url = fmt::format("{}: {} is a URL, and nothing is ever fetched", owner, in_quotes(uri));
    if (is_url(uri)) fail(as_url);
    if (name.find('\0') != std::string::npos) fail(fmt::format("{}: {} is no file name", owner, in_quotes(uri)));
    const std::filesystem::path folder = file_.parent_path();
    Companion found = companions_.find(folder, name, kind);
    // Some exporters escape nothing, not even a percent sign.
    if (!found && companions_.find(folder, uri, kind)) found = companions_.find(folder, uri, kind);
    if (!found && !found.points_outside && may_be_url(uri)) fail(as_url);
    if (!found.tiles.empty()) fail(fmt::format("{}: {} names tiles, which glTF does not have", owner, in_quotes(uri)));
    try {
        if (found) return companions_.read(found.file);
        if (!found.points_outside) readable_size(folder / path_from_utf8(name));  // it tells the cause
        throw InputError(fmt::format("{} {}", in_quotes(uri), found.why_missing()));
    } catch (const InputError& error) {
        fail(fmt::format("{}: {}", owner, error.what()));
    }
}

std::string_view GltfDocument::view_bytes(int buffer_view) const {
    return bytes_of(at(content_.bufferViews, buffer_view, "buffer view"), fmt::format("buffer view {}", buffer_view));
}

std::string_view GltfDocument::bytes_of(const tinygltf::BufferView& view, std::string_view name) const {
    const std::string_view data = at(buffers_, view.buffer, "buffer");
    if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset) {
        fail(fmt::format("{} runs past the end of buffer {}, which has {} bytes", name, view.buffer, data.size()));
    }
    return data.substr(view.byteOffset, view.byteLength);
}

void GltfDocument::claim_unpacked(std::size_t bytes) {
    if (bytes > limits::unpacked_bytes - unpacked_bytes_)
        fail(fmt::format("its compressed geometry claims more than the limit of {} bytes", limits::unpacked_bytes));
    unpacked_bytes_ += bytes;
}

int GltfDocument::add_unpacked(std::string bytes) {
    buffer_bytes_ += bytes.size();
    buffers_.emplace_back(held_.emplace_back(std::move(bytes)));
    return static_cast<int>(buffers_.size() - 1);
}

std::string GltfDocument::image_bytes(int image) {
    const tinygltf::Image& source = at(content_.images, image, "image");
    if (source.bufferView != -1) return std::string(view_bytes(source.bufferView));
    return read_uri(source.uri, fmt::format("image {}", image), CompanionKind::image);
}

bool GltfDocument::lacks_image(int image) {
    if (!tolerates_missing_images_) return false;
    const auto [known, is_new] = lacking_images_.try_emplace(image);
    if (!is_new) return known->second;
    const std::string& uri = at(content_.images, image, "image").uri;
    try {
        count_texels(image_bytes(image), image_name(image));
    } catch (const InputError& error) {
        if (!uri.empty() && companions_.find(file_.parent_path(), uri, CompanionKind::image).is_refused) throw;
        warn_(fmt::format("{}; the texture is left out", error.what()));
        known->second = true;
    }
    return known->second;
}

std::string GltfDocument::image_name(int image) const {
    const tinygltf::Image& source = at(content_.images, image, "image");
    const std::string& label = source.uri.empty() || is_data_uri(source.uri) ? source.name : source.uri;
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

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, std::string_view name) {
    const auto found = extensions.find(std::string(name));
    return found != extensions.end() ? found->second : null_value();
}

const tinygltf::Value& member(const tinygltf::Value& object, std::string_view key) {
    const std::string name(key);
    return object.Has(name) ? object.Get(name) : null_value();
}

double number_or(const tinygltf::Value& value, double fallback) {
    return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

int index_in(const tinygltf::Value& value) {
    constexpr double most = std::numeric_limits<int>::max();
    return static_cast<int>(std::clamp(number_or(value, -1), -most, most));
}

}  // namespace ibl::gltf
