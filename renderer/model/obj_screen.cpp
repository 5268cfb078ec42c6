#include "model/obj_screen.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "ibl/error.hpp"
#include "model/words.hpp"

namespace ibl {
namespace {

class ObjScreen {
public:
    ObjScreen(std::string& text, const std::string& file) : text_(text), file_(file) {}

    ObjSurvey run() {
        if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF")) {
            throw InputError(file_ + ": it is UTF-16; save it as UTF-8");
        }
        std::string_view rest = without_byte_order_mark(text_);
        blank({text_.data(), rest.data()});
        while (!rest.empty()) {
            const std::string_view statement = take_statement(rest);
            if (!keeps(statement)) blank(statement);
        }
        for (const List& list : lists_) {
            line_ = list.line_of_highest;
            if (list.highest > list.count) fail_index(list, list.highest);
        }
        if (survey_.faces.empty()) {
            throw InputError(file_ + ": it has no faces; points, lines and curves have no surface to render");
        }
        return std::move(survey_);
    }

private:
    /// A face may refer to what comes later, so the highest index is checked at the end.
    struct List {
        std::string_view name;
        std::int64_t count = 0;
        std::int64_t highest = 0;
        std::size_t line_of_highest = 0;
    };

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("{}:{}: {}", file_, line_, cause));
    }

    [[noreturn]] void fail_index(const List& list, std::int64_t index) const {
        fail(fmt::format("{} index {} is out of range: there are {}, counted from 1", list.name, index, list.count));
    }

    void blank(std::string_view part) { std::fill_n(text_.begin() + (part.data() - text_.data()), part.size(), ' '); }

    /// A backslash at the end of a line joins the next to it, except in a comment.
    std::string_view take_statement(std::string_view& rest) {
        const char* const start = rest.data();
        while (true) {
            ++line_;
            const std::string_view line = take_line(rest);
            const char* const end = line.data() + line.size();
            if (!line.ends_with('\\') || line.find('#') != std::string_view::npos) return {start, end};
            blank({end - 1, rest.data()});
        }
    }

    bool keeps(std::string_view rest) {
        const std::string_view keyword = take_word(rest);
        if (keyword == "usemtl") {
            material_name_ = without_gaps(rest);
            material_.reset();
            return false;
        }
        if (keyword == "mtllib") {
            survey_.libraries.emplace_back(without_gaps(rest));
            return false;
        }
        blank(rest.substr(std::min(rest.find('#'), rest.size())));
        if (keyword == "f") return keeps_face(rest);
        if (keyword == "v") {
            survey_.has_colors |= count_numbers(lists_[0], rest, 3) >= 6;
        } else if (keyword == "vt") {
            count_numbers(lists_[1], rest, 1);
        } else if (keyword == "vn") {
            count_numbers(lists_[2], rest, 3);
        } else {
            return keyword == "s";
        }
        return true;
    }

    int count_numbers(List& list, std::string_view rest, int least) {
        int count = 0;
        for (std::string_view word; !(word = take_word(rest)).empty(); ++count) {
            const auto number = number_in_word<double>(word);
            if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max())) {
                fail(fmt::format("{} in a {} is not a finite number", shown_word(word), list.name));
            }
        }
        if (count < least) fail(fmt::format("a {} has {} of its {} numbers", list.name, count, least));
        ++list.count;
        return count;
    }

    bool keeps_face(std::string_view rest) {
        std::uint32_t corners = 0;
        for (std::string_view word; !(word = take_word(rest)).empty(); ++corners) check_corner(word);
        if (corners < 3) return false;
        if (!material_) {
            const auto [known, is_new] =
                materials_.emplace(material_name_, static_cast<std::uint32_t>(materials_.size()));
            if (is_new) survey_.materials.push_back(material_name_);
            material_ = known->second;
        }
        survey_.faces.push_back({corners, *material_});
        return true;
    }

    /// One of v, v/vt, v//vn and v/vt/vn.
    void check_corner(std::string_view word) {
        for (; word.size() > 1 && word.ends_with('/'); word.remove_suffix(1)) blank(word.substr(word.size() - 1));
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
        }
    }

    std::string& text_;
    const std::string& file_;
    std::size_t line_ = 0;
    std::array<List, 3> lists_{{{"vertex"}, {"texture coordinate"}, {"normal"}}};
    std::string material_name_;
    std::optional<std::uint32_t> material_;  ///< nothing until a face uses the name
    std::map<std::string, std::uint32_t> materials_;
    ObjSurvey survey_;
};

}  // namespace

ObjSurvey screen_obj(std::string& text, const std::string& file) { return ObjScreen(text, file).run(); }

}  // namespace ibl
