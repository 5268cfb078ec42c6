#include "model/obj/parser.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <ranges>
#include <sstream>

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include "ibl/error.hpp"
#include "model/fine_positions.hpp"
#include "model/obj/words.hpp"

namespace ibl {
namespace {

/// Stored hashes cover a model's floats as tinyobjloader rounds them. Its sums of digits are a little off, which shows
/// only in a number that lies halfway between two floats, so it decides those.
float obj_float(double number, std::string_view word) {
    constexpr double doubt = 0x1p-46;
    if (static_cast<float>(number * (1 - doubt)) == static_cast<float>(number * (1 + doubt))) {
        return static_cast<float>(number);
    }
    tinyobj::callback_t callbacks;
    callbacks.normal_cb = [](void* result, float x, float, float) { *static_cast<float*>(result) = x; };
    std::string statement = fmt::format("vn {}", word);
    std::ranges::replace(statement, ',', '.');
    std::istringstream line(statement);
    float rounded = 0;
    tinyobj::LoadObjWithCallback(line, callbacks, &rounded);
    return std::isfinite(rounded) ? rounded : static_cast<float>(number);
}

/// Flat, unless the word starts with a positive number.
int obj_smoothing_group(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    std::int64_t group = 0;
    std::from_chars(word.data(), word.data() + word.size(), group);
    return std::max(static_cast<int>(group), 0);
}

class ObjParser {
public:
    ObjParser(std::string text, const std::string& file) : text_(utf16_as_utf8(std::move(text), file)), file_(file) {}

    ObjContent run() {
        for (std::string_view rest = without_byte_order_mark(text_); !rest.empty();) read(take_statement(rest));
        for (const List& list : lists_) {
            line_ = list.line_of_highest;
            if (list.highest > list.count) fail_index(list, list.highest);
        }
        if (obj_.faces.empty()) {
            throw InputError(file_ + ": it has no faces; points, lines and curves have no surface to render");
        }
        if (obj_.survey.has_colors) obj_.colors.resize(obj_.positions.size(), no_color);
        obj_.origin = fine_.recentre(obj_.positions, obj_.corners | std::views::transform(&ObjCorner::position));
        return std::move(obj_);
    }

private:
    /// A face may refer to what comes later, so the highest index is checked at the end.
    struct List {
        std::string_view name;
        std::int64_t count = 0;
        std::int64_t highest = 0;
        std::size_t line_of_highest = 0;
    };

    struct Numbers {
        std::array<float, 6> first{};
        glm::dvec3 exact{0};  ///< the first three, before rounding
        std::size_t count = 0;

        glm::vec3 triple(std::size_t start) const { return {first[start], first[start + 1], first[start + 2]}; }
    };

    static constexpr glm::vec3 no_color{1, 1, 1};

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("{}:{}: {}", file_, line_, cause));
    }

    [[noreturn]] void fail_index(const List& list, std::int64_t index) const {
        fail(fmt::format("{} index {} is out of range: there are {}, counted from 1", list.name, index, list.count));
    }

    /// A backslash at the end of a line joins the next to it, except in a comment.
    std::string_view take_statement(std::string_view& rest) {
        const char* const start = rest.data();
        while (true) {
            ++line_;
            std::string_view line = take_line(rest);
            while (!line.empty() && is_word_gap(line.back())) line.remove_suffix(1);
            const char* const end = line.data() + line.size();
            if (!line.ends_with('\\') || line.find('#') != std::string_view::npos) return {start, end};
            std::fill_n(text_.begin() + (end - 1 - text_.data()), rest.data() - (end - 1), ' ');
        }
    }

    void read(std::string_view rest) {
        std::string_view keyword = take_word(rest);
        if (std::ranges::any_of(keyword, [](char c) { return c >= 'A' && c <= 'Z'; }))
            keyword = lowered_keyword_ = lower_case(keyword);
        // A name may hold a #.
        if (keyword == "usemtl") {
            material_name_ = without_gaps(rest);
            material_.reset();
        } else if (keyword == "mtllib") {
            obj_.survey.libraries.emplace_back(without_gaps(rest));
        } else {
            read_geometry(keyword, without_obj_comment(rest));
        }
    }

    void read_geometry(std::string_view keyword, std::string_view rest) {
        if (keyword == "f") {
            read_face(rest);
        } else if (keyword == "v") {
            read_vertex(rest);
        } else if (keyword == "vt") {
            obj_.uvs.emplace_back(read_numbers(lists_[1], rest, 1).triple(0));
        } else if (keyword == "vn") {
            obj_.normals.push_back(read_normal(rest));
        } else if (keyword == "s" && !without_gaps(rest).empty()) {
            smoothing_group_ = obj_smoothing_group(take_word(rest));
        }
    }

    void read_vertex(std::string_view rest) {
        const Numbers numbers = read_numbers(lists_[0], rest, 3);
        if (numbers.count >= 6) {
            obj_.survey.has_colors = true;
            obj_.colors.resize(obj_.positions.size(), no_color);
            obj_.colors.push_back(numbers.triple(3));
        }
        obj_.positions.push_back(numbers.triple(0));
        fine_.add(numbers.exact, obj_.positions.back());
    }

    Numbers read_numbers(List& list, std::string_view rest, std::size_t least) {
        Numbers numbers;
        for (std::string_view word; !(word = take_word(rest)).empty(); ++numbers.count) {
            const auto number = obj_number(word);
            if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max())) {
                fail(fmt::format("{} in a {} is not a finite number", shown_word(word), list.name));
            }
            if (numbers.count < numbers.first.size()) numbers.first[numbers.count] = obj_float(*number, word);
            if (numbers.count < 3) numbers.exact[static_cast<int>(numbers.count)] = *number;
        }
        if (numbers.count < least) fail(fmt::format("a {} has {} of its {} numbers", list.name, numbers.count, least));
        ++list.count;
        return numbers;
    }

    /// Exporters write NaN for the normal of a face with no area.
    glm::vec3 read_normal(std::string_view rest) {
        // No finite number has an n in it, or a #.
        if (std::ranges::any_of(rest, [](char c) { return c == 'n' || c == 'N' || c == '#'; })) {
            std::string_view ahead = rest;
            for (std::string_view word; !(word = take_word(ahead)).empty();) {
                if (std::isfinite(obj_number(word).value_or(0))) continue;
                ++lists_[2].count;
                return glm::vec3(std::numeric_limits<float>::quiet_NaN());
            }
        }
        return read_numbers(lists_[2], rest, 3).triple(0);
    }

    void read_face(std::string_view rest) {
        std::uint32_t corners = 0;
        for (std::string_view word; !(word = take_word(rest)).empty(); ++corners) {
            obj_.corners.push_back(read_corner(word));
        }
        if (corners < 3) {
            obj_.corners.resize(obj_.corners.size() - corners);
            return;
        }
        if (!material_) {
            const auto [known, is_new] =
                materials_.emplace(material_name_, static_cast<std::uint32_t>(materials_.size()));
            if (is_new) obj_.survey.materials.push_back(utf8_or_latin1(material_name_));
            material_ = known->second;
        }
        obj_.faces.push_back({corners, *material_, smoothing_group_});
    }

    /// One of v, v/vt, v//vn and v/vt/vn.
    ObjCorner read_corner(std::string_view word) {
        while (word.size() > 1 && word.ends_with('/')) word.remove_suffix(1);
        std::array<int, 3> indices{-1, -1, -1};
        std::string_view rest = word;
        for (std::size_t i = 0; !rest.empty(); ++i) {
            const std::string_view digits(rest.begin(), std::ranges::find(rest, '/'));
            rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
            if (i == 1 && digits.empty()) continue;
            const auto index = number_in_word<std::int64_t>(digits);
            if (!index || i >= lists_.size()) fail(shown_word(word) + " is not a corner of a face");
            List& list = lists_[i];
            if (*index == 0 || *index < -list.count) fail_index(list, *index);
            if (*index > list.highest) {
                list.highest = *index;
                list.line_of_highest = line_;
            }
            indices[i] = static_cast<int>(*index > 0 ? *index - 1 : list.count + *index);
        }
        return {indices[0], indices[1], indices[2]};
    }

    std::string text_;
    const std::string& file_;
    std::size_t line_ = 0;
    std::array<List, 3> lists_{{{"vertex"}, {"texture coordinate"}, {"normal"}}};
    int smoothing_group_ = 0;
    std::string lowered_keyword_;
    std::string_view material_name_;
    std::optional<std::uint32_t> material_;  ///< nothing until a face uses the name
    std::map<std::string_view, std::uint32_t> materials_;
    FinePositions fine_;
    ObjContent obj_;
};

}  // namespace

ObjContent parse_obj(std::string text, const std::string& file) { return ObjParser(std::move(text), file).run(); }

}  // namespace ibl
