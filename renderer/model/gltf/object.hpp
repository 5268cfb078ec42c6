#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "model/gltf/library.hpp"

namespace ibl::gltf {

/// An object in a glTF file's JSON that knows its place. Reading a property of the wrong type is an error.
class JsonObject {
public:
    /// `json` and `file` must outlive it. Fails unless `json` is an object.
    JsonObject(const nlohmann::json& json, const std::string& file, std::string place);

    /// Leaves `target` as it is unless there is such a property.
    template <class Target>
    bool read(std::string_view key, Target& target) const {
        const nlohmann::json* found = find(key);
        if (found != nullptr && !convert(*found, target)) fail_as_not(key, type_name(target));
        return found != nullptr;
    }

    template <class Target>
    void require(std::string_view key, Target& target) const {
        if (!read(key, target)) fail(key, "is missing");
    }

    /// Fails unless each of them is absent or a `Target`.
    template <class Target>
    void expect(std::initializer_list<std::string_view> keys) const {
        Target unused{};
        for (const std::string_view key : keys) read(key, unused);
    }

    /// Nothing if it is absent.
    std::optional<JsonObject> object(std::string_view key) const;
    std::optional<JsonObject> extension(std::string_view name) const;
    /// Calls `visit(object)` for each object of a list.
    void for_each(std::string_view key, const std::function<void(const JsonObject&)>& visit) const;

    /// Calls `reader(object, target)` if there is such an object.
    template <class Target, class Reader>
    bool read(std::string_view key, Target& target, Reader reader) const {
        const std::optional<JsonObject> found = object(key);
        if (found) reader(*found, target);
        return found.has_value();
    }

    /// Calls `reader(object, element)` for each object of a list.
    template <class Element, class Reader>
    void read_each(std::string_view key, std::vector<Element>& list, Reader reader) const {
        for_each(key, [&](const JsonObject& item) { reader(item, list.emplace_back()); });
    }

    bool has(std::string_view key) const { return find(key) != nullptr; }
    bool has_number(std::string_view key) const { return has(key) && find(key)->is_number(); }
    /// Unchecked: see gltf_extensions.hpp.
    tinygltf::ExtensionMap extensions() const;

    [[noreturn]] void fail(std::string_view key, std::string_view cause) const;

private:
    const nlohmann::json* find(std::string_view key) const;
    [[noreturn]] void fail_as_not(std::string_view key, std::string_view type) const;

    static std::string type_name(bool /*target*/) { return "true or false"; }
    static std::string type_name(int /*target*/) { return "an integer"; }
    static std::string type_name(std::size_t /*target*/) { return "an integer of 0 or more"; }
    static std::string type_name(double /*target*/) { return "a number"; }
    static std::string type_name(const std::string& /*target*/) { return "a string"; }
    static std::string type_name(const std::map<std::string, int>& /*target*/) { return "an object of integers"; }
    template <class Element>
    static std::string type_name(const std::vector<Element>& /*target*/) {
        return "a list in which each item is " + type_name(Element{});
    }

    static bool is_list(const nlohmann::json& json);
    static bool convert(const nlohmann::json& json, bool& target);
    static bool convert(const nlohmann::json& json, int& target);
    static bool convert(const nlohmann::json& json, std::size_t& target);
    static bool convert(const nlohmann::json& json, double& target);
    static bool convert(const nlohmann::json& json, std::string& target);
    static bool convert(const nlohmann::json& json, std::map<std::string, int>& target);

    template <class Element>
    static bool convert(const nlohmann::json& json, std::vector<Element>& target) {
        if (!is_list(json)) return false;
        target.clear();
        for (const nlohmann::json& item : json) {
            Element element{};
            if (!convert(item, element)) return false;
            target.push_back(std::move(element));
        }
        return true;
    }

    static tinygltf::Value as_value(const nlohmann::json& json);
    std::string place_of(std::string_view key) const;

    const nlohmann::json& json_;
    const std::string& file_;
    std::string place_;  ///< such as `meshes[2].primitives[0]`; empty for the root
};

/// Throws an InputError that starts with `file`, unless `text` is JSON of a depth that can be walked by recursion.
/// Properties that are null are left out, and a name or a version that is a number becomes its text.
nlohmann::json parse_gltf_json(std::string_view text, const std::string& file);

}  // namespace ibl::gltf
