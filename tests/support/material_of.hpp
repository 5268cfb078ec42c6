#pragma once

#include <initializer_list>

#include "scene/material.hpp"

namespace ibl::test {

struct Given {
    Given(Parameter key, double number) : parameter(key), value(static_cast<float>(number)) {}
    Given(Parameter key, const Color& color) : parameter(key), value(color) {}

    Parameter parameter;
    Color value;
};

/// A type's defaults, but for `values`.
inline Material material_of(MaterialType type, std::initializer_list<Given> values) {
    Material material(type);
    for (const Given& given : values) material.set(given.parameter, given.value);
    return material;
}

}  // namespace ibl::test
