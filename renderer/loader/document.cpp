#include "loader/document.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"
#include "loader/json_parser.hpp"
#include "loader/scene_text.hpp"

namespace ibl::loader {
namespace {

constexpr std::size_t most_listed = 100;

}  // namespace

Document::Document(std::string bytes, std::filesystem::path file, WarningSink warn, Arrays arrays)
    : file_(std::move(file)),
      text_(decode_scene_text(std::move(bytes), file_)),
      warn_(std::move(warn)),
      arrays_(std::move(arrays)) {
    const std::variant<Node, SyntaxFault> parsed = parse_json(text_, tree_);
    if (const auto* fault = std::get_if<SyntaxFault>(&parsed)) fail(fault->offset, "", fault->cause);
    throw_if_failed();
    root_ = std::get<Node>(parsed);
}

std::uint32_t Document::add_origin(std::string name, std::filesystem::path folder) {
    origins_.push_back({std::move(name), std::move(folder)});
    return static_cast<std::uint32_t>(text_.size() + origins_.size());
}

Document::Origin* Document::origin(std::uint32_t place) {
    return place > text_.size() ? &origins_[place - text_.size() - 1] : nullptr;
}

void Document::fail(std::uint32_t place, std::string key_path, std::string cause) {
    ++failures_;
    const auto here = std::ranges::equal_range(listed_, place, {}, &Fault::place);
    if (std::ranges::find(here, cause, &Fault::cause) != here.end()) return;
    listed_.insert(here.end(), {place, std::move(key_path), std::move(cause)});
    if (listed_.size() > most_listed) {
        listed_.pop_back();
        ++unlisted_;
    }
}

bool Document::would_list(std::uint32_t place) const {
    return listed_.size() < most_listed || place <= listed_.back().place;
}

void Document::throw_if_failed() const {
    if (listed_.empty()) return;
    std::string message;
    Cursor cursor;
    for (const Fault& fault : listed_) message += describe(fault, cursor) + '\n';
    if (unlisted_ > 0) {
        message += fmt::format("{}: {} errors in all; the first {} are shown\n", to_utf8(file_),
                               listed_.size() + unlisted_, listed_.size());
    }
    message.pop_back();
    throw InputError(message);
}

void Document::warn(std::uint32_t place, std::string key_path, std::string cause) const {
    Cursor cursor;
    if (warn_) warn_(describe({place, std::move(key_path), std::move(cause)}, cursor));
}

std::string Document::describe(const Fault& fault, Cursor& cursor) const {
    const std::string what = fault.key_path.empty() ? fault.cause : fault.key_path + ": " + fault.cause;
    if (fault.place > text_.size()) {
        return fmt::format("{}: {}: {}", to_utf8(file_), origins_[fault.place - text_.size() - 1].name, what);
    }
    std::string_view passed = std::string_view(text_).substr(cursor.offset, fault.place - cursor.offset);
    cursor.offset = fault.place;
    for (std::size_t end = 0; (end = passed.find('\n')) != std::string_view::npos; passed.remove_prefix(end + 1)) {
        ++cursor.line;
        cursor.column = 1;
    }
    cursor.column += characters_of(passed).size();
    return fmt::format("{}:{}:{}: {}", to_utf8(file_), cursor.line, cursor.column, what);
}

}  // namespace ibl::loader
