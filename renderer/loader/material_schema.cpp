#include "loader/material_schema.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

constexpr std::string_view keys_beside_the_table =
    R"("textures": {"$ref": "#/$defs/texture_set", "description": "A folder with a downloaded set of maps. Keys beside it win."},
        "alpha_mode": {"enum": ["opaque", "mask", "blend"], "default": "blend", "description": "Whether alpha is ignored, held against alpha_cutoff, or a share of rays."})";

std::string constants_of(const ParameterRow& row) {
    if (row.kind == ParameterKind::flag) return R"("type": "boolean")";
    if (row.kind == ParameterKind::color && row.high == 1) return R"("$ref": "#/$defs/color")";
    if (row.kind == ParameterKind::color && row.high == limits::largest_radiance)
        return R"("$ref": "#/$defs/radiance")";
    std::string number = fmt::format(R"("type": "{}", "minimum": {:.10g}, "maximum": {:.10g})",
                                     row.kind == ParameterKind::whole ? "integer" : "number", row.low, row.high);
    if (row.kind != ParameterKind::color) return number;
    return fmt::format(R"("anyOf": [{{{0}}}, {{"$ref": "#/$defs/srgb"}}, )"
                       R"({{"type": "array", "minItems": 3, "maxItems": 3, "items": {{{0}}}}}])",
                       number);
}

std::string values_of(const ParameterRow& row) {
    if (!takes_texture(row)) return constants_of(row);
    const std::string_view kind = row.kind == ParameterKind::color    ? "color"
                                  : row.kind == ParameterKind::normal ? "normal"
                                                                      : "number";
    const std::string texture = fmt::format(R"("$ref": "#/$defs/{}_texture")", kind);
    return takes_constant(row) ? fmt::format(R"("anyOf": [{{{}}}, {{{}}}])", constants_of(row), texture) : texture;
}

/// An initial value that cannot be written stands for none.
std::string key_schema(const ParameterRow& row) {
    const bool has_default = takes_constant(row) && row.initial >= row.low && row.initial <= row.high;
    const std::string initial =
        row.kind == ParameterKind::flag ? fmt::format("{}", row.initial != 0) : fmt::format("{:g}", row.initial);
    const bool says_default = has_default || row.description.find("Without it:") != std::string_view::npos;
    return fmt::format(R"("{}": {{{}, {}"description": "{}{}"}})", row.key, values_of(row),
                       has_default ? fmt::format(R"("default": {}, )", initial) : "", row.description,
                       says_default ? "" : " Without it: none.");
}

std::string schema_of(MaterialType type) {
    const auto index = static_cast<std::size_t>(type);
    const bool is_default = type == MaterialType::diffuse;
    std::vector<std::string> keys{fmt::format(R"("type": {{"const": "{}", {}"description": "{}"}})",
                                              material_type_names[index], is_default ? R"("default": "diffuse", )" : "",
                                              type_descriptions[index])};
    keys.emplace_back(R"("preset": {"$ref": "#/$defs/preset"})");
    for (const ParameterRow& row : parameter_table) {
        if ((row.types & types::of(type)) != 0) keys.push_back(key_schema(for_type(row, type)));
    }
    if ((Parameter("alpha")->types & types::of(type)) != 0) keys.emplace_back(keys_beside_the_table);
    return fmt::format(
        "      {{\"type\": \"object\", \"additionalProperties\": false, {}\"properties\": {{\n        {}\n      }}}}",
        is_default ? "" : R"("anyOf": [{"required": ["type"]}, {"required": ["preset"]}], )",
        fmt::join(keys, ",\n        "));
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
