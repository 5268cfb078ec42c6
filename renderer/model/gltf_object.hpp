#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "model/gltf_library.hpp"

namespace ibl::gltf {

/// An object in a glTF file's JSON that knows its place. An optional property of the wrong type counts as absent.
class JsonObject {
public:
    /// `json` and `file` must outlive it. Fails unless `json` is an object.
    JsonObject(const nlohmann::json& json, const std::string& file, std::string place);

    /// Leaves `target` as it is unless there is such a property of its type.
    template <class Target>
    bool read(const char* key, Target& target) const {
        const auto found = json_.find(key);
        return found != json_.end() && convert(*found, target);
    }

    template <class Target>
    void require(const char* key, Target& target) const {
        if (!read(key, target)) fail(key, has(key) ? "has the wrong type" : "is missing");
    }

    /// Calls `reader(object, target)` if there is such an object.
    template <class Target, class Reader>
    bool read(const char* key, Target& target, Reader reader) const {
        if (!has(key) || !json_.at(key).is_object()) return false;
        reader(JsonObject(json_.at(key), file_, place_of(key)), target);
        return true;
    }

    /// The same for the object of an extension.
    template <class Target, class Reader>
    bool read_extension(const char* name, Target& target, Reader reader) const {
        bool found = false;
        read("extensions", found,
             [&](const JsonObject& all, bool& has_it) { has_it = all.read(name, target, reader); });
        return found;
    }

    /// Calls `reader(object, element)` for each object of a list.
    template <class Element, class Reader>
    void read_each(const char* key, std::vector<Element>& list, Reader reader) const {
        if (!has(key) || !json_.at(key).is_array()) return;
        for (const nlohmann::json& item : json_.at(key)) {
            const JsonObject object(item, file_, place_of(key) + '[' + std::to_string(list.size()) + ']');
            reader(object, list.emplace_back());
        }
    }

    bool has(const char* key) const { return json_.contains(key); }
    /// Those properties that are integers.
    std::map<std::string, int> integers() const;
    tinygltf::ExtensionMap extensions() const;

    [[noreturn]] void fail(std::string_view key, std::string_view cause) const;

private:
    static bool convert(const nlohmann::json& json, bool& target);
    static bool convert(const nlohmann::json& json, int& target);
    static bool convert(const nlohmann::json& json, std::size_t& target);
    static bool convert(const nlohmann::json& json, double& target);
    static bool convert(const nlohmann::json& json, std::string& target);
    static bool convert(const nlohmann::json& json, std::map<std::string, int>& target);

    /// A list ends before its first element of another type.
    template <class Element>
    static bool convert(const nlohmann::json& json, std::vector<Element>& target) {
        if (!json.is_array()) return false;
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
nlohmann::json parse_gltf_json(std::string_view text, const std::string& file);

}  // namespace ibl::gltf
