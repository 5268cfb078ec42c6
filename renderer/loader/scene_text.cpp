#include "loader/scene_text.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl::loader {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view cause) {
    throw InputError(fmt::format("{}: {}", to_utf8(file), cause));
}

/// Nothing if the bytes are not text. The encoding shows in the first four.
std::optional<std::string> as_utf8(std::string bytes) {
    rapidjson::MemoryStream memory(bytes.data(), bytes.size());
    rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
    if (input.GetType() == rapidjson::kUTF8) {
        if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
        if (bytes.find('\0') != std::string::npos) return {};
        return bytes;
    }
    rapidjson::StringBuffer text;
    while (input.Peek() != 0) {
        if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, text)) return {};
    }
    if (memory.Tell() != bytes.size()) return {};
    return std::string(text.GetString(), text.GetSize());
}

}  // namespace

void check_scene_size(std::uintmax_t bytes, const std::filesystem::path& file) {
    if (bytes <= limits::scene_file_bytes) return;
    refuse(file, fmt::format("has {} bytes, and a scene may have {}", bytes, limits::scene_file_bytes));
}

std::string decode_scene_text(std::string bytes, const std::filesystem::path& file) {
    std::optional<std::string> text = as_utf8(std::move(bytes));
    if (!text) refuse(file, "is a binary file, not a scene in JSON");
    if (text->starts_with("version https://git-lfs")) {
        refuse(file, "is a Git LFS pointer, not the scene itself; run `git lfs pull`");
    }
    check_scene_size(text->size(), file);
    if (text->find('\n') == std::string::npos) std::ranges::replace(*text, '\r', '\n');
    return std::move(*text);
}

}  // namespace ibl::loader
