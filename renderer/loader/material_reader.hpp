#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "loader/material_keys.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

class Section;

/// Reads materials, and lists those that objects use, equal ones once.
class MaterialReader {
public:
    explicit MaterialReader(TextureBudget& budget) : textures_(budget) {}

    /// Checks every material of the `materials` section, used or not.
    void read_named(const Value& section);

    /// What an object's `material` gives: a name, or a material.
    Material read(const Value& value);

    /// Gives `material` those of its type's keys that `section` has.
    void read_keys(Section& section, Material& material);

    std::optional<Material> named(std::string_view name) const;

    /// The material's index among those in use.
    std::uint32_t intern(const Material& material);

    std::vector<Material> take_used() { return std::move(used_); }
    const TextureReader& textures() const { return textures_; }

private:
    Material look_up(const Value& name);
    std::uint32_t& slot_of(const Material& material);

    TextureReader textures_;
    std::vector<std::string_view> names_;
    std::unordered_map<std::string_view, Material> named_;
    std::unordered_map<std::string_view, std::string> suggestions_;  ///< by unknown name: each searches all names
    std::vector<Material> used_;
    /// An open-addressed hash table of indices into `used_`, from 1. Every object may have a material of its own, and
    /// a standard map would hold a second copy of each.
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16);
};

}  // namespace ibl::loader
