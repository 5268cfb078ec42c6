#include "model/gltf/object.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl::gltf {
namespace {

[[noreturn]] void fail_as_invalid(const std::string& file, const std::string& cause) {
    throw InputError(fmt::format("{}: it is not valid glTF: {}", file, cause));
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
bool is_deeper_than(const nlohmann::json& json, int depth) {
    if (!json.is_structured()) return false;
    if (depth == 0) return true;
    for (const nlohmann::json& item : json) {  // NOLINT(readability-use-anyofallof)
        if (is_deeper_than(item, depth - 1)) return true;
    }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): `is_deeper_than` comes first
void tidy(nlohmann::json& json) {
    if (!json.is_structured()) return;
    for (nlohmann::json& item : json) tidy(item);
    if (!json.is_object()) return;
    auto& properties = json.get_ref<nlohmann::json::object_t&>();
    std::erase_if(properties, [](const auto& property) { return property.second.is_null(); });
    for (auto& [key, value] : properties) {
        if (value.is_number() && (key == "name" || key == "version" || key == "minVersion")) value = value.dump();
    }
}

/// Exporters in PHP and Lua cannot tell [] from {}.
bool is_empty_structure(const nlohmann::json& json) { return json.is_structured() && json.empty(); }

/// glTF allows an integer to be written as 1.0 or 1e0.
bool is_whole_number(const nlohmann::json& json) {
    return json.is_number() && std::trunc(json.get<double>()) == json.get<double>();
}

/// What follows `mark` in the library's message, without the text that it last read, which may be a whole buffer.
std::string cause_after(std::string_view mark, std::string_view message) {
    const std::size_t start = message.find(mark);
    if (start != std::string_view::npos) message.remove_prefix(start + mark.size());
    return printable_ascii(message.substr(0, message.find("; last read")));
}

}  // namespace

nlohmann::json parse_gltf_json(std::string_view text, const std::string& file) {
    nlohmann::json root;
    try {
        root = nlohmann::json::parse(text);
    } catch (const nlohmann::json::parse_error& error) {
        const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
        const std::string cause = error.byte > text.size() ? "it is cut short" : cause_after(" - ", error.what());
        fail_as_invalid(file, fmt::format("line {} of its JSON: {}", line, cause));
    } catch (const nlohmann::json::out_of_range& error) {
        fail_as_invalid(file, cause_after("] ", error.what()));
    }
    constexpr int deepest = 256;
    for (const auto& property : root.items()) {
        if (!is_deeper_than(property.value(), deepest - 1)) continue;
        fail_as_invalid(file, fmt::format("in \"{}\", brackets are nested more than {} deep",
                                          printable_ascii(property.key()), deepest));
    }
    tidy(root);
    return root;
}

JsonObject::JsonObject(const nlohmann::json& json, const std::string& file, std::string place)
    : json_(json), file_(file), place_(std::move(place)) {
    if (!json.is_object()) fail_as_invalid(file, (place_.empty() ? "its JSON" : place_) + " is not an object");
}

const nlohmann::json* JsonObject::find(std::string_view key) const {
    const auto found = json_.find(key);
    return found == json_.end() ? nullptr : &*found;
}

std::optional<JsonObject> JsonObject::object(std::string_view key) const {
    const nlohmann::json* found = find(key);
    if (found == nullptr) return std::nullopt;
    if (found->is_object()) return JsonObject(*found, file_, place_of(key));
    if (!is_empty_structure(*found)) fail_as_not(key, "an object");
    return std::nullopt;
}

std::optional<JsonObject> JsonObject::extension(std::string_view name) const {
    const std::optional<JsonObject> all = object("extensions");
    return all ? all->object(name) : std::nullopt;
}

void JsonObject::for_each(std::string_view key, const std::function<void(const JsonObject&)>& visit) const {
    const nlohmann::json* list = find(key);
    if (list == nullptr) return;
    if (!is_list(*list)) fail_as_not(key, "a list of objects");
    for (std::size_t i = 0; i < list->size(); ++i)
        visit(JsonObject((*list)[i], file_, fmt::format("{}[{}]", place_of(key), i)));
}

tinygltf::ExtensionMap JsonObject::extensions() const {
    tinygltf::ExtensionMap found;
    if (const std::optional<JsonObject> all = object("extensions")) {
        for (const auto& property : all->json_.items()) found[property.key()] = as_value(property.value());
    }
    return found;
}

void JsonObject::fail_as_not(std::string_view key, std::string_view type) const {
    constexpr std::size_t longest = 60;
    std::string value = find(key)->dump(-1, ' ', true);
    if (value.size() > longest) value = value.substr(0, longest) + "...";
    fail(key, fmt::format("has the wrong type: it must be {}, not {}", type, value));
}

void JsonObject::fail(std::string_view key, std::string_view cause) const {
    fail_as_invalid(file_, fmt::format("{} {}", place_of(key), cause));
}

std::string JsonObject::place_of(std::string_view key) const {
    return fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key);
}

bool JsonObject::is_list(const nlohmann::json& json) { return json.is_array() || is_empty_structure(json); }

bool JsonObject::convert(const nlohmann::json& json, bool& target) {
    if (json.is_boolean()) json.get_to(target);
    return json.is_boolean();
}

bool JsonObject::convert(const nlohmann::json& json, int& target) {
    if (!is_whole_number(json)) return false;
    // One that does not fit stays out of range, where a cast would wrap it round.
    constexpr double most = std::numeric_limits<int>::max();
    target = static_cast<int>(std::clamp(json.get<double>(), -most, most));
    return true;
}

bool JsonObject::convert(const nlohmann::json& json, std::size_t& target) {
    if (!is_whole_number(json) || json.get<double>() < 0) return false;
    target = json.is_number_unsigned() ? json.get<std::size_t>()
                                       : static_cast<std::size_t>(std::min(json.get<double>(), 0x1p63));
    return true;
}

bool JsonObject::convert(const nlohmann::json& json, double& target) {
    if (json.is_number()) json.get_to(target);
    return json.is_number();
}

bool JsonObject::convert(const nlohmann::json& json, std::string& target) {
    if (json.is_string()) json.get_to(target);
    return json.is_string();
}

bool JsonObject::convert(const nlohmann::json& json, std::map<std::string, int>& target) {
    return json.is_object() &&
           std::ranges::all_of(json.get_ref<const nlohmann::json::object_t&>(),
                               [&](auto& property) { return convert(property.second, target[property.first]); });
}

// NOLINTNEXTLINE(misc-no-recursion): `parse_gltf_json` bounds it
tinygltf::Value JsonObject::as_value(const nlohmann::json& json) {
    if (json.is_object()) {
        tinygltf::Value::Object object;
        for (const auto& property : json.items()) object.emplace(property.key(), as_value(property.value()));
        return tinygltf::Value(std::move(object));
    }
    if (json.is_array()) {
        tinygltf::Value::Array array;
        for (const nlohmann::json& item : json) array.push_back(as_value(item));
        return tinygltf::Value(std::move(array));
    }
    if (json.is_boolean()) return tinygltf::Value(json.get<bool>());
    if (json.is_string()) return tinygltf::Value(json.get<std::string>());
    // A factor such as 1e10 must not be cut to fit.
    if (int integer = 0; convert(json, integer) && (json.is_number_integer() || json == integer))
        return tinygltf::Value(integer);
    return json.is_number() ? tinygltf::Value(json.get<double>()) : tinygltf::Value();
}

}  // namespace ibl::gltf
