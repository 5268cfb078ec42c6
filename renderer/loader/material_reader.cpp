#include "loader/material_reader.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/wording.hpp"
#include "scene/material_library.hpp"

namespace ibl::loader {
namespace {

void warn_of_idle_scattering(Section& section, const Material& material) {
    if (material.is_initial("scatter_color")) return;
    const std::optional<Value> color = section.find("scatter_color");
    if (color && material.type() == MaterialType::pbr && material.number("solid") == 0) {
        color->warn("has no effect, as the material is not solid");
    } else if (color && (material.is_initial("attenuation_distance") || material.is_initial("attenuation_color"))) {
        color->warn("has no effect without attenuation_color and attenuation_distance, which say how far light gets");
    }
}

Material read_material(const Value& value, TextureReader& textures) {
    if (value.node().kind == Kind::text) {
        const std::optional<std::size_t> index = value.choice(library_material_names());
        return index ? library_materials()[*index].material : Material();
    }
    Section section(value);
    const std::optional<Material> preset = preset_in(section);
    const auto read_type = [&](std::size_t number, Section& keys) {
        const auto type = static_cast<MaterialType>(number);
        Material material = preset ? as_type(*preset, type) : Material(type);
        read_material_keys(keys, textures, material);
        return material;
    };
    const std::optional<Value> type_name = section.find("type");
    const std::optional<std::size_t> type = type_name ? type_name->choice(material_type_names)
                                                      : static_cast<std::size_t>(preset.value_or(Material()).type());
    if (!type || (!preset && section.find("preset"))) return Material();
    Material material = read_type(*type, section);
    warn_of_idle_scattering(section, material);
    section.reject_other_keys(material_type_names, *type, read_type);
    return material;
}

}  // namespace

void MaterialReader::read_named(const Value& section) {
    if (!section.expect(Kind::map)) return;
    for (std::uint32_t index = 0; index < section.size(); ++index) {
        const Value member = section[index];
        if (named_.emplace(member.key(), read_material(member, textures_)).second) {
            names_.push_back(member.key());
        } else {
            member.fail("duplicate key; two materials have this name");
        }
    }
}

Material MaterialReader::read(const Value& value) {
    if (value.node().kind == Kind::text) return look_up(value);
    if (value.node().kind == Kind::map) return read_material(value, textures_);
    value.fail_as_not("a material's name in quotes, or its keys and values in { }");
    return Material();
}

void MaterialReader::read_keys(Section& section, Material& material) {
    read_material_keys(section, textures_, material);
}

std::optional<Material> MaterialReader::named(std::string_view name) const {
    const auto found = named_.find(name);
    return found == named_.end() ? std::nullopt : std::optional(found->second);
}

Material MaterialReader::look_up(const Value& name) {
    const std::string_view text = name.document().tree().text(name.node());
    name.document().note_material_named(text);
    if (const std::optional<Material> found = named(text)) return *found;
    if (const Material* preset = find_library_material(text)) return *preset;

    std::string advice;
    if (std::ranges::find(material_type_names, text) != material_type_names.end()) {
        advice = fmt::format(R"(; for the type, write {{"type": "{}"}})", text);
    } else if (names_.empty()) {
        advice = suggestion(text, library_material_names());
        if (advice.empty())
            advice = "; the scene has no named materials, and `ibl-render materials` lists the library's";
    } else if (name.document().would_list(name.node().place)) {
        if (!suggestions_.contains(text)) suggestions_.emplace(text, suggestion(text, names_));
        advice = suggestions_.at(text);
    }
    name.fail(fmt::format("unknown material {}{}", in_quotes(text), advice));
    return Material();
}

std::uint32_t MaterialReader::intern(const Material& material) {
    if (2 * used_.size() >= slots_.size()) {
        slots_.assign(4 * slots_.size(), 0);
        for (std::uint32_t index = 0; index < used_.size(); ++index) slot_of(used_[index]) = index + 1;
    }
    std::uint32_t& slot = slot_of(material);
    if (slot == 0) {
        used_.push_back(material);
        slot = static_cast<std::uint32_t>(used_.size());
    }
    return slot - 1;
}

std::uint32_t& MaterialReader::slot_of(const Material& material) {
    for (std::uint64_t hash = material.identity();; ++hash) {
        std::uint32_t& slot = slots_[hash & (slots_.size() - 1)];
        if (slot == 0 || used_[slot - 1] == material) return slot;
    }
}

}  // namespace ibl::loader
