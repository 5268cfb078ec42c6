#include "job/export/glb.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "ibl/error.hpp"
#include "image/little_endian.hpp"

namespace ibl::exporting {

Glb::Glb() : root_{{"asset", {{"version", "2.0"}, {"generator", fmt::format("ibl-render {}", version())}}}} {}

std::size_t Glb::add(const char* list, Json item) {
    root_[list].push_back(std::move(item));
    return root_[list].size() - 1;
}

std::size_t Glb::add_view(std::span<const std::byte> bytes) {
    const std::size_t view =
        add("bufferViews", {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}});
    binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    pad_to(binary_, 4);
    return view;
}

Json& Glb::extension(Json& owner, const std::string& name) {
    Json& used = root_["extensionsUsed"];
    if (std::find(used.begin(), used.end(), name) == used.end()) used.push_back(name);
    Json& own = owner["extensions"][name];
    if (own.is_null()) own = Json::object();
    return own;
}

void Glb::write(const std::filesystem::path& file) {
    if (!binary_.empty()) add("buffers", {{"byteLength", binary_.size()}});
    std::string text = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
    pad_to(text, 4, ' ');
    const std::size_t length = 20 + text.size() + (binary_.empty() ? 0 : 8 + binary_.size());
    if (length > std::numeric_limits<std::uint32_t>::max())
        throw InputError(fmt::format("{}: the scene takes more than the 4 GiB that a .glb can hold", to_utf8(file)));
    AtomicFile out(file);
    const auto write_word = [&](std::size_t word) {
        const std::array stored{static_cast<std::uint32_t>(word)};
        out.write(std::as_bytes(std::span(stored)));
    };
    const auto write_chunk = [&](std::string_view type, const std::string& content) {
        write_word(content.size());
        out.write(type);
        out.write(content);
    };
    out.write("glTF");
    write_word(2);
    write_word(length);
    write_chunk("JSON", text);
    if (!binary_.empty()) write_chunk({"BIN\0", 4}, binary_);
    out.commit();
}

}  // namespace ibl::exporting
