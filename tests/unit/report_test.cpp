#include <algorithm>
#include <array>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "report/batch_report.hpp"
#include "report/markup.hpp"
#include "support/paths.hpp"

namespace ibl::test {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

/// Columns of `even` and `odd` in turn.
DisplayImage stripes(int width, int height, Rgba even, Rgba odd) {
    DisplayImage picture{.width = width, .height = height};
    for (int i = 0; i < width * height; ++i) {
        for (const std::uint8_t value : i % width % 2 == 0 ? even : odd) picture.rgba.push_back(value);
    }
    return picture;
}

Image decoded(const std::string& bytes) {
    const ScratchFolder folder;
    write_file(folder / "preview", bytes);
    return read_image(folder / "preview", ImageContent::everything, [](std::string_view) {});
}

std::string written(decltype(write_html) write, const BatchReport& report) {
    const ScratchFolder folder;
    write(folder / "report", report);
    return read_file(folder / "report");
}

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

BatchReport every_outcome() {
    return {.has_goldens = true,
            .jobs = {{.name = "good", .comparison = Comparison{.agree = true}},
                     {.name = "kept", .status = JobStatus::skipped},
                     {.name = "compared", .status = JobStatus::skipped, .comparison = Comparison{.agree = true}},
                     {.name = "changed", .status = JobStatus::differs, .message = "a<b", .comparison = Comparison{}},
                     {.name = "bad\xff", .status = JobStatus::error, .message = "no\x01"}}};
}

}  // namespace

TEST_CASE("base64 gives the test vectors of RFC 4648") {
    CHECK(base64("").empty());
    CHECK(base64("f") == "Zg==");
    CHECK(base64("fo") == "Zm8=");
    CHECK(base64("foobar") == "Zm9vYmFy");
    CHECK(base64("\xfb\xff\xfe") == "+//+");
}

TEST_CASE("markup keeps every character that XML can hold, and replaces the rest") {
    CHECK(escape_markup("é€😀") == "é€😀");
    CHECK(escape_markup("<&>\"'\n") == "&#60;&#38;&#62;&#34;&#39;&#10;");
    CHECK(escape_markup(std::string("\0\x1b\xef\xbf\xbf", 5)) == "���");
    CHECK(valid_utf8("\x1b<") == "\x1b<");
    CHECK(valid_utf8("\xc0\xaf") == "�");          // overlong
    CHECK(valid_utf8("\xed\xa0\x80") == "�");      // a surrogate
    CHECK(valid_utf8("\xf4\x90\x80\x80") == "�");  // beyond Unicode
    CHECK(valid_utf8("\xe2z\xe2\x82") == "�z�");   // cut short
}

TEST_CASE("an opaque preview is a small JPEG of averages") {
    const std::string bytes = encode_preview(stripes(960, 101, {0, 0, 0, 255}, {200, 200, 200, 255}));
    CHECK(bytes.starts_with("\xff\xd8"));
    const Image preview = decoded(bytes);
    CHECK(preview.width == 480);
    CHECK(preview.height == 51);
    CHECK(preview.rgb.back() == doctest::Approx(srgb_to_linear(100 / 255.0F)).epsilon(0.005));
}

TEST_CASE("hidden colours do not tint a preview") {
    const Image preview = decoded(encode_preview(stripes(960, 2, {255, 0, 0, 254}, {0, 255, 0, 0})));
    CHECK(preview.opacity(0) == doctest::Approx(127 / 255.0));
    CHECK(preview.color(0).r == doctest::Approx(127 / 255.0));
    CHECK(preview.color(0).g == 0);
}

TEST_CASE("one marked pixel survives in the preview of a large difference") {
    constexpr Rgba grey{128, 128, 128, 255};
    DisplayImage difference = stripes(3840, 8, grey, grey);
    std::ranges::copy(Rgba{255, 0, 0, 255}, &difference.rgba[4 * std::size_t{3 * 3840 + 85}]);
    CHECK(decoded(encode_difference_preview(difference)).color(10) == Color(1, 0, 0));
}

TEST_CASE("a batch's JSON counts skipped jobs as passed, and can be printed whatever the names") {
    const auto json = nlohmann::json::parse(to_json(every_outcome()).dump());
    CHECK(json["passed"] == 3);
    CHECK(json["failed"] == 2);
    CHECK(json["jobs"][3]["status"] == "differs");
    CHECK(json["jobs"][3]["comparison"]["agree"] == false);
    CHECK(json["jobs"][4]["name"] == "bad�");
}

TEST_CASE("JUnit calls a job skipped only if it was not compared") {
    const std::string xml = written(write_junit, every_outcome());
    CHECK(holds(xml, R"(tests="5" failures="1" errors="1" time="0.000" skipped="1")"));
    CHECK(holds(xml, R"(name="kept" time="0.000"><skipped)"));
    CHECK(holds(xml, R"(name="compared" time="0.000"></testcase>)"));
    CHECK(holds(xml, R"(<failure type="differs" message="a&#60;b">)"));
    CHECK(holds(xml, R"(name="bad�" time="0.000"><error type="error" message="no�">)"));
}

TEST_CASE("a shard's contact sheet leaves the cells of other shards empty") {
    const std::string page =
        written(write_html, {.jobs = {{.scene = "a", .map = "sun"}, {.scene = "b", .map = "sky"}}});
    CHECK(holds(page, R"(<th scope="col">sky</th><th scope="col">sun</th>)"));
    CHECK(holds(page, R"(<th scope="row">a</th><td></td><td><figure)"));
}

TEST_CASE("a page whose picture is missing is not written at all") {
    const ScratchFolder folder;
    const BatchReport report{.jobs = {{.pictures = {.render = folder / "gone.jpg"}}}};
    CHECK_THROWS_AS(write_html(folder / "report.html", report), InputError);
    CHECK(std::filesystem::is_empty(folder.path()));
}

}  // namespace ibl::test
