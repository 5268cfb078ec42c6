// Keeps scenes/scene.schema.json equal to the loader, whose errors tell all the keys, choices and ranges it knows.

#include <set>
#include <sstream>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "loader/material_schema.hpp"
#include "loader_test_support.hpp"
#include "support/paths.hpp"

namespace ibl::test {
namespace {

using Json = nlohmann::json;
using Pointer = Json::json_pointer;
using Words = std::set<std::string>;

/// Like no known word, so the loader answers with all that it expects.
constexpr const char* nonsense = "@@@@@@@@";
constexpr double beyond_every_range = 1e300;

const Json& schema() {
    static const Json parsed = Json::parse(read_file(source_folder() / "scenes/scene.schema.json"));
    return parsed;
}

Json resolved(Json rule) {
    if (!rule.contains("$ref")) return rule;
    Json target = resolved(schema().at(Pointer(rule["$ref"].get<std::string>().substr(1))));
    rule.erase("$ref");
    target.update(rule);
    return target;
}

/// Each way to write a value.
std::vector<Json> forms_of(const Json& reference) {
    const Json rule = resolved(reference);
    if (!rule.contains("anyOf") || rule.contains("properties")) return {rule};
    std::vector<Json> forms;
    for (const Json& alternative : rule["anyOf"]) std::ranges::copy(forms_of(alternative), std::back_inserter(forms));
    return forms;
}

/// A section of one type, in the smallest scene that has it.
struct Place {
    Json scene;
    Pointer pointer;
    Json rules;   ///< by key
    Words types;  ///< all that the section could have instead

    std::string with(const std::string& key, const Json& value) const {
        Json changed = scene;
        changed[pointer / key] = value;
        return changed.dump();
    }
};

/// A section starts as its first example, or else empty.
void find_places(const Json& rule, Json scene, const Pointer& pointer, std::vector<Place>& places) {
    if (mentions(pointer.to_string(), "/objects/0/objects/0")) return;
    const Pointer type("/properties/type/const");
    Words types;
    for (const Json& form : forms_of(rule)) {
        if (form.contains(type)) types.insert(form[type].get<std::string>());
    }
    for (const Json& form : forms_of(rule)) {
        if (form.contains("properties")) {
            CHECK(form.value("additionalProperties", true) == false);
            scene[pointer] = form.value(Pointer("/examples/0"), Json::object());
            if (form.contains(type)) scene[pointer / "type"] = form[type];
            places.push_back({scene, pointer, form["properties"], types});
            for (const auto& key : form["properties"].items()) {
                find_places(key.value(), scene, pointer / key.key(), places);
            }
        } else if (form.contains("additionalProperties")) {
            find_places(form["additionalProperties"], scene, pointer / "named", places);
        } else if (form.contains("items")) {
            find_places(form["items"], scene, pointer / 0, places);
        }
    }
}

/// The words of a message whose first fault ends `expected a, b or c`.
Words expected_in(std::string message) {
    message.resize(std::min(message.find('\n'), message.size()));
    std::erase(message, ',');
    std::istringstream list(message.substr(std::min(message.find("; expected "), message.size())));
    Words words(std::istream_iterator<std::string>(list), {});
    for (const char* filler : {";", "expected", "or"}) words.erase(filler);
    return words;
}

/// A value of this form that is too large, and the loader's words for what it allows.
std::pair<Json, std::string> too_large(const Json& form) {
    if (form["type"] == "array") {
        const auto [item, words] = too_large(resolved(form["items"]));
        CHECK(form["minItems"] == form["maxItems"]);
        return {Json(form["minItems"].get<std::size_t>(), item), words};
    }
    const auto bound = [&](const char* name) { return fmt::format("{:.10g}", form.at(name).get<double>()); };
    const std::string range = form.contains("minimum")
                                  ? "from " + bound("minimum") + " to " + bound("maximum")
                                  : "above " + bound("exclusiveMinimum") + " and below " + bound("exclusiveMaximum");
    return {beyond_every_range, (form["type"] == "integer" ? "a whole number " : "a number ") + range + ","};
}

void check_values(const Place& place, const std::string& key, const Json& rule) {
    const Words choices = key == "type" && !place.types.empty() ? place.types : rule.value("enum", Words());
    if (!resolved(rule).contains("properties")) CHECK(expected_in(faults_of(place.with(key, nonsense))) == choices);

    bool takes_number = false;
    for (const Json& form : forms_of(rule)) {
        const std::string type = form.value("type", "");
        if (form.contains("const")) CHECK(faults_of(place.with(key, form["const"])) == "no fault");
        if (type == "number" || type == "integer" || form.contains("minItems")) {
            const auto [value, words] = too_large(form);
            const std::string faults = faults_of(place.with(key, value));
            CHECK_MESSAGE(mentions(faults, words), faults, " lacks ", words);
        }
        takes_number |= type == "number" || type == "integer" || form.value("const", Json()).is_number();
    }
    const std::string faults = faults_of(place.with(key, beyond_every_range));
    CHECK(takes_number == (mentions(faults, "number from") || mentions(faults, "number above")));
    CHECK((rule.value("type", "") == "boolean") == mentions(faults, "true or false"));
}

void check_default(const Place& place, const std::string& key, const Json& rule) {
    if (!rule.contains("default")) {
        CHECK((!rule.contains("enum") || mentions(rule.value("description", ""), "in place of")));
        const bool is_plain = Words{"number", "integer", "boolean"}.contains(rule.value("type", ""));
        CHECK((!is_plain || mentions(rule.value("description", ""), "Without it:")));
        return;
    }
    Json without = place.scene;
    without[place.pointer].erase(key);
    CHECK(summary(scene_from(place.with(key, rule["default"]))) == summary(scene_from(without.dump())));
}

}  // namespace

TEST_CASE("the schema's materials are those of the table; the target update-schema writes them") {
    const std::string text = read_file(source_folder() / "scenes/scene.schema.json");
    CHECK(loader::with_material_schema(text) == text);
}

TEST_CASE("the schema has the loader's keys, choices, ranges and defaults") {
    const std::filesystem::path folder_before = std::filesystem::current_path();
    std::filesystem::current_path(source_folder() / "scenes");  // where the schema's examples find their files
    std::vector<Place> places;
    find_places(schema(), {}, Pointer(), places);
    REQUIRE(places.size() > 10);
    for (const Place& place : places) {
        INFO(place.pointer.to_string(), " in ", place.scene.dump());
        Words keys;
        for (const auto& entry : place.rules.items()) {
            INFO("key ", entry.key());
            const Json rule = resolved(entry.value());
            keys.insert(entry.key());
            CHECK(rule.contains("description"));
            check_values(place, entry.key(), rule);
            check_default(place, entry.key(), rule);
        }
        const std::string faults = faults_of(place.with(nonsense, 0));
        CHECK_MESSAGE(expected_in(faults) == keys, faults);
    }
    std::filesystem::current_path(folder_before);
}

}  // namespace ibl::test
