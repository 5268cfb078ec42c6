#include <algorithm>
#include <utility>

#include <doctest/doctest.h>

#include "loader_test_support.hpp"

namespace ibl::test {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

/// Each text must give one fault, which has the words paired with it.
void check_faults(const Cases& cases, const std::string& before = "", const std::string& after = "") {
    for (const auto& [text, words] : cases) {
        const std::string message = faults_of(std::string(before).append(text).append(after));
        INFO(message);
        CHECK(mentions(message, words));
        CHECK_FALSE(mentions(message, "\n"));
    }
}

const std::string scene_start = R"({"environment": {"color": 1}, )";

}  // namespace

TEST_CASE("all faults are listed in file order, with columns in characters") {
    CHECK(faults_of("{\"objects\": [{\"name\": \"шар\", \"type\": \"sphere\", \"raduis\": 1},\r\n"
                    "  /* , */ 7, {\"type\": \"plane\", \"point\": [0, // y\n"
                    "true, 0]}],\n"
                    "\"camera\": {\"fov\": 180}, \"environment\": {\"color\": 1}}") ==
          "s.json:1:48: objects.0.raduis: unknown key; did you mean \"radius\"?\n"
          "s.json:2:11: objects.1: must be keys and values in { }, not 7\n"
          "s.json:3:1: objects.2.point.1: must be a number from -1e+12 to 1e+12, not true\n"
          "s.json:4:12: camera.fov: must be a number above 0 and below 180, not 180");
}

TEST_CASE("a text that ends inside a character is not read past its end") {  // the sanitizers would see it
    CHECK(mentions(faults_of("{\"description\": \"cut short in \xF0"), "s.json:1:31: the text is not UTF-8"));
}

TEST_CASE("a long list of faults keeps its first hundred and gives the count") {
    std::string objects;
    for (int index = 0; index < 250; ++index) objects += R"({"type": "sphere", "radius": 0},)";
    const std::string message = faults_of(R"({"typo": 1, "environment": {"color": 1}, "objects": [)" + objects + "]}");
    CHECK(message.starts_with("s.json:1:2: typo: unknown key"));
    CHECK(message.ends_with("s.json: 251 errors in all; the first 100 are shown"));
    CHECK(std::ranges::count(message, '\n') == 100);
}

TEST_CASE("impossible settings name their key and what is allowed") {
    check_faults(
        {
            {R"("render": {"samples": 0})", "render.samples: must be a whole number from 1 to 16777216, not 0"},
            {R"("render": {"samples": 1.5})", "whole number"},
            {R"("render": {"seed": -1})", "from 0 to 4294967295"},
            {R"("render": {"multiscatter": "perhaps"})", "true or false"},
            {R"("render": {"samples": 1, "Samples": 2})", "render.Samples: duplicate key"},
            {R"("render": null)", "not null"},
            {R"("film": {"width": 65536, "height": 65536})", "film.height: 65536 x 65536 is more than"},
            {R"("film": {"tonemap": "netural"})", R"(unknown tonemap "netural"; did you mean "neutral"?)"},
            {R"("camera": {"fov": "0,5"})", "decimal comma"},
            {R"("camera": {"fov": "nan"})", "must be a number"},
            {R"("camera": {"position": [0,5, 1, 2]})", "decimal comma"},
            {R"("camera": {"position": [0, 0, 0]})", "on its target"},
            {R"("camera": {"position": 1, "target": [0, 0, 5]})", "list of three numbers"},
            {R"("camera": {"up": [0, 0, 0]})", "camera.up: must not be zero"},
            {R"("camera": {"position": [0, 5, 0], "up": [0, 1, 0]})", "camera.up: is parallel"},
            {R"("version": 2, "lights": [])", "version 2 needs a newer one"},
            {R"("materials": {"a": {}, "a": {}})", "materials.a: duplicate key"},
            {R"("materials": {"unused": {"color": 255}})", "materials.unused.color: must be a number from 0 to 1"},
            {R"("materials": {"a": {"color": "#12345g"}})", "#rrggbb"},
            {R"("materials": {"a": {"emission": [1, -1, 1]}})", "emission.1: must be a number from 0"},
            {R"("materials": {"a": {"type": "glass", "ior": 0.2}})", "from 0.25 to 4"},
            {R"("materials": {"a": {"type": "pbr", "ior": 0.5}})", "from 1 to 4"},
            {R"("materials": {"a": {"roughness": 0}})", "type diffuse; it belongs to glass or pbr"},
            {R"("materials": {"a": {"type": "glas", "ior": 2}})", R"(did you mean "glass"?)"},
        },
        scene_start, "}");
}

TEST_CASE("impossible objects name their key and the cause") {
    check_faults(
        {
            {R"("radius": 1)", R"(objects.0: the key "type" is missing)"},
            {R"("type": "cube")", "expected sphere, plane"},
            {R"("type": "sphere", "radius": -1)", "objects.0.radius: must be a number from 1e-12"},
            {R"("type": "plane", "radius": 1)", "it belongs to sphere"},
            {R"("type": "plane", "normal": [0, 0, 0])", "objects.0.normal: must not be zero"},
            {R"("type": "plane", "material": "chrom")", R"(unknown material "chrom"; did you mean "chrome"?)"},
            {R"("type": "plane", "material": "pbr")", R"(write {"type": "pbr"})"},
            {R"("type": "plane", "material": 1)", "a material's name"},
        },
        scene_start + R"("materials": {"chrome": {}}, "objects": [{)", "}]}");
}

TEST_CASE("the environment needs one source of light that exists") {
    check_faults({
        {"{}", R"(the key "environment" is missing)"},
        {R"({"environment": {}})", "needs a map's"},
        {R"({"environment": {"color": -1}})", "environment.color: must be a number from 0"},
        {R"({"environment": {"file": "gone.exr"}})", "s.json:1:18: environment.file: gone.exr: cannot be read"},
        {R"({"environment": {"file": "maps\new.exr"}})", "backslash"},
    });
    CHECK(mentions(faults_of(R"({"environment": {"file": "a", "color": 1}})"), "not both"));
}

TEST_CASE("text that is not JSON is refused with its cause") {
    check_faults({
        {"", "s.json:1:1: the file is empty"},
        {"// nothing\n", "the file is empty"},
        {"[]", "not a list"},
        {"hello", "not JSON"},
        {std::string("v/1\x01\x02\0\0\0", 8), "binary"},
        {"version https://git-lfs.github.com/spec/v1\n", "LFS"},
        {std::string(100000, '['), "nested more than"},
        {R"({"a": 0,5})", "s.json:1:9: a decimal comma"},
        {R"({"a": [0,05]})", "decimal comma"},
        {"{“a”: 1}", "curly quotes"},
        {"{'a': 1}", "single quotes"},
        {"{a: 1}", "key in double quotes"},
        {R"({"a": NaN})", "must be finite"},
        {R"({"a": nan})", "s.json:1:7: NaN"},
        {R"({"a": -Infinity})", "must be finite"},
        {R"({"a": 1e999})", "too large"},
        {R"({"a": 9e308})", "too large"},
        {R"({"a": True})", "Python"},
        {R"({"a": None})", "Python"},
        {R"({"a": .5})", "digit before"},
        {R"({"a": "maps\sky.exr"})", "backslash"},
        {"{\"a\": \"caf\xE9\"}", "not UTF-8"},
        {"{\"a\": \"open\n}", "closing quote"},
        {"{\"a\":\u00A01}", "non-breaking"},
        {R"({"a": 1 "b": 2})", "s.json:1:9: expected a comma"},
        {"{} {}", "after the end"},
    });
}

TEST_CASE("a scene that is cut anywhere is refused") {
    const std::string text = lit(R"(/* c */ "objects": [{"type": "sphere", "name": "é\u00e9", "radius": 1.5e0}])");
    for (std::size_t size = 0; size < text.size(); ++size)
        CHECK(faults_of(text.substr(0, size)).starts_with("s.json:"));
}

}  // namespace ibl::test
