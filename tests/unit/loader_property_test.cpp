// Properties of the loader over random scenes. The seeds are fixed, so a failure repeats.

#include <cctype>
#include <random>
#include <sstream>

#include <doctest/doctest.h>

#include "loader_test_support.hpp"
#include "support/sound_scene.hpp"

namespace ibl::test {
namespace {

/// Writes a random valid scene. The seed alone decides what it means; `is_plain` decides how it is spelled.
class SceneWriter {
public:
    SceneWriter(unsigned seed, bool is_plain) : meaning_(seed), spelling_(~seed), is_plain_(is_plain) {}

    std::string scene() {
        return map({{"camera", map({{"position", vector(1, 9)}, {"target", vector(-9, -1)}, {"fov", number(1, 179)}})},
                    {"film", map({{"width", whole(4000)}, {"tonemap", choice({"neutral", "agx", "aces", "clip"})}})},
                    {"render", map({{"samples", whole(9999)}, {"multiscatter", boolean()}})},
                    {"environment", map({{"color", vector(0, 50)}, {"rotation", number(-360, 360)}})},
                    {"materials", R"({"Grün": )" + material() + "}"},
                    {"objects", objects(3)}});
    }

private:
    using Members = std::vector<std::pair<std::string, std::string>>;

    bool respell() { return !is_plain_ && spelling_() % 3 == 0; }

    std::string gap() {
        const std::array gaps{"\r\n", "\t", "\n  ", " // a \"remark\", }\r\n", "/* ] */"};
        return respell() ? gaps[spelling_() % gaps.size()] : "";
    }

    std::string word(std::string text) {
        for (char& letter : text) letter = respell() ? static_cast<char>(std::toupper(letter)) : letter;
        return '"' + text + '"';
    }

    std::string maybe_quoted(const std::string& text) { return respell() ? word(text) : text; }
    std::string choice(const std::vector<std::string>& names) { return word(names[meaning_() % names.size()]); }
    std::string boolean() { return maybe_quoted(meaning_() % 2 == 0 ? "true" : "false"); }
    std::string whole(unsigned most) {
        return maybe_quoted(std::to_string(1 + meaning_() % most) + (respell() ? ".0" : ""));
    }

    std::string number(int low, int high) {
        const double value = low + (high - low) * static_cast<double>(meaning_() % 1001) / 1000;
        return maybe_quoted(respell() ? fmt::format("{:.17e}", value) : fmt::format("{}", value));
    }

    std::string joined(const std::vector<std::string>& items) {
        std::string text;
        for (const std::string& item : items) text += fmt::format("{}{}{}", text.empty() ? "" : ",", gap(), item);
        return text + (!items.empty() && respell() ? "," : "") + gap();
    }

    std::string vector(int low, int high) {
        return fmt::format("[{}]", joined({number(low, high), number(low, high), number(low, high)}));
    }

    std::string map(const Members& members) {
        std::vector<std::string> items;
        for (const auto& [key, value] : members) items.push_back(word(key) + gap() + ":" + value);
        if (respell()) std::ranges::shuffle(items, spelling_);
        return fmt::format("{{{}}}", joined(items));
    }

    std::string material() {
        if (meaning_() % 2 == 0) return map({{"type", choice({"diffuse", "mirror"})}, {"color", vector(0, 1)}});
        return map({{"type", choice({"glass", "pbr"})}, {"ior", number(1, 4)}, {"roughness", number(0, 1)}});
    }

    std::string object(unsigned depth) {
        Members members;
        const auto type = meaning_() % 3;
        if (type == 0) members = {{"type", word("sphere")}, {"center", vector(-9, 9)}, {"radius", number(1, 9)}};
        if (type == 1) members = {{"type", word("plane")}, {"normal", vector(1, 2)}};
        if (type == 2) members = {{"type", word("group")}, {"objects", objects(depth - 1)}};
        if (meaning_() % 2 == 0) members.emplace_back("name", fmt::format(R"("球 {}")", meaning_()));
        if (meaning_() % 2 == 0) members.emplace_back("material", meaning_() % 2 == 0 ? material() : R"("Grün")");
        if (meaning_() % 2 == 0) {
            members.emplace_back("transform", map({{"scale", vector(1, 3)}, {"rotate", vector(-180, 180)}}));
        }
        return map(members);
    }

    std::string objects(unsigned depth) {
        std::vector<std::string> items(meaning_() % (2 * depth + 1));
        for (std::string& item : items) item = object(depth);
        return fmt::format("[{}]", joined(items));
    }

    std::mt19937 meaning_;
    std::mt19937 spelling_;
    bool is_plain_;
};

/// With a byte-order mark.
std::string as_utf16(const std::string& utf8, bool is_big_endian) {
    std::string bytes;
    for (const char16_t unit :
         std::filesystem::path(u8"\uFEFF" + std::u8string(utf8.begin(), utf8.end())).u16string()) {
        for (const bool is_high : {is_big_endian, !is_big_endian})
            bytes += static_cast<char>(is_high ? unit >> 8 : unit);
    }
    return bytes;
}

std::string mutated(std::string text, std::mt19937& random) {
    const std::array scraps{"", "0", "-", "e99", ",", "\"", "[", "}", "null", "\\", "/*", "\xFF", "“", "{}", ":"};
    for (auto edits = 1 + random() % 2; edits > 0; --edits) {
        const std::size_t source = random() % text.size();
        const std::string scrap = random() % 4 == 0 ? text.substr(source, 12) : scraps[random() % scraps.size()];
        const std::size_t place = random() % text.size();
        text.replace(place, random() % 3, scrap);
    }
    return text;
}

bool has_location_on_each_line(const std::string& message) {
    std::istringstream lines(message);
    for (std::string text; std::getline(lines, text);) {
        std::istringstream place(text);
        std::string file;
        int line = 0;
        int column = 0;
        char colon = 0;
        std::getline(place, file, ':') >> line >> colon >> column;
        if (file != "s.json" || line < 1 || colon != ':' || column < 1) return false;
    }
    return !message.empty();
}

}  // namespace

TEST_CASE("a random scene loads the same however an editor spells and encodes it") {
    for (unsigned seed = 0; seed < 500; ++seed) {
        const std::string text = SceneWriter(seed, false).scene();
        INFO("seed ", seed, ": ", text);
        const Scene plain = scene_from(SceneWriter(seed, true).scene());
        REQUIRE(is_sound(plain));
        for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text, as_utf16(text, false), as_utf16(text, true)}) {
            REQUIRE(summary(scene_from(bytes)) == summary(plain));
        }
    }
}

TEST_CASE("a damaged scene is still sound, or is refused with the place of each fault") {
    constexpr unsigned trials = 5000;
    unsigned refused = 0;
    for (unsigned seed = 0; seed < trials; ++seed) {
        std::mt19937 random(seed);
        const std::string text = mutated(SceneWriter(seed, seed % 2 == 0).scene(), random);
        INFO("seed ", seed, ": ", text);
        try {
            const Scene scene = scene_from(text);
            CHECK(is_sound(scene));
        } catch (const InputError& error) {
            ++refused;
            CHECK_MESSAGE(has_location_on_each_line(error.what()), std::string(error.what()));
        }
    }
    CHECK(refused > trials / 2);
    CHECK(refused < trials);
}

}  // namespace ibl::test
