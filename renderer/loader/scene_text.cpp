#include "loader/scene_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl::loader {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view cause) {
    throw InputError(fmt::format("{}: {}", to_utf8(file), cause));
}

}  // namespace

void check_scene_size(std::uintmax_t bytes, const std::filesystem::path& file) {
    if (bytes <= limits::scene_file_bytes) return;
    refuse(file, fmt::format("has {} bytes, and a scene may have {}", bytes, limits::scene_file_bytes));
}

std::string decode_scene_text(std::string bytes, const std::filesystem::path& file) {
    std::string text = utf16_as_utf8(std::move(bytes), to_utf8(file));
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.find('\0') != std::string::npos) refuse(file, "is a binary file, not a scene in JSON");
    if (text.starts_with("version https://git-lfs")) {
        refuse(file, "is a Git LFS pointer, not the scene itself; run `git lfs pull`");
    }
    check_scene_size(text.size(), file);
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    return text;
}

}  // namespace ibl::loader
