#include "loader/material_schema.hpp"

#include <vector>

#include <fmt/format.h>

#include "ibl/error.hpp"
#include "scene/parameters.hpp"

namespace ibl::loader {
namespace {

constexpr std::array<std::string_view, material_type_names.size()> type_descriptions{
    "Lambertian.",
    "Reflects alike at all angles.",
    "A dielectric that reflects and refracts.",
    "glTF's metallic-roughness, with its extensions.",
    "Stands for the ground that the map already shows.",
    "Shows its colour, whatever the light."};

std::string values_of(const ParameterRow& row) {
    if (row.kind == ParameterKind::color)
        return row.high > 1 ? R"("$ref": "#/$defs/radiance")" : R"("$ref": "#/$defs/color")";
    return fmt::format(R"("type": "number", "minimum": {:g}, "maximum": {:g})", row.low, row.high);
}

std::string schema_of(MaterialType type) {
    const auto index = static_cast<std::size_t>(type);
    const bool is_default = type == MaterialType::diffuse;
    std::vector<std::string> keys{fmt::format(R"("type": {{"const": "{}", {}"description": "{}"}})",
                                              material_type_names[index], is_default ? R"("default": "diffuse", )" : "",
                                              type_descriptions[index])};
    for (const ParameterRow& general : parameter_table) {
        if ((general.types & types::of(type)) == 0) continue;
        const ParameterRow row = for_type(general, type);
        keys.push_back(fmt::format(R"("{}": {{{}, "default": {:g}, "description": "{}"}})", row.key, values_of(row),
                                   row.initial, row.description));
    }
    return fmt::format(
        "      {{\"type\": \"object\", \"additionalProperties\": false, {}\"properties\": {{\n        {}\n      }}}}",
        is_default ? "" : R"("required": ["type"], )", fmt::join(keys, ",\n        "));
}

}  // namespace

std::string with_material_schema(std::string schema) {
    constexpr std::string_view opening = "\n    \"material\": {\"anyOf\": [\n";
    const std::size_t start = schema.find(opening);
    const std::size_t end = schema.find("\n    ]}", start);
    if (end == std::string::npos) throw InputError("the schema has no definition of a material");
    std::vector<std::string> alternatives(material_type_names.size());
    for (std::size_t type = 0; type < alternatives.size(); ++type)
        alternatives[type] = schema_of(static_cast<MaterialType>(type));
    return schema.replace(start, end - start, fmt::format("{}{}", opening, fmt::join(alternatives, ",\n")));
}

}  // namespace ibl::loader
