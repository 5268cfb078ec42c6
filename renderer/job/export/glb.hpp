#pragma once

#include <filesystem>
#include <span>
#include <string>

#include <nlohmann/json.hpp>

#include "job/json_list.hpp"

namespace ibl::exporting {

using Json = nlohmann::json;

/// A glTF file in the making.
class Glb {
public:
    Glb();

    Json& root() { return root_; }

    /// These give the index of what they add. `list` is one of the root's.
    std::size_t add(const char* list, Json item);
    std::size_t add_view(std::span<const std::byte> bytes);

    /// The extension's object in `owner`, which is made and declared if need be.
    Json& extension(Json& owner, const std::string& name);

    /// Whole or not at all. Throws InputError.
    void write(const std::filesystem::path& file);

private:
    Json root_;
    std::string binary_;
};

}  // namespace ibl::exporting
