#pragma once

#include <optional>
#include <string>
#include <vector>

#include <glm/vec4.hpp>

#include "job/engine.hpp"

namespace ibl::test {

/// The device that IBL_DEVICE names, or else the default one. All tests share it, and the programs that it has built.
Engine& engine();
Device& device();

/// How many lanes the device's renders have.
int own_lanes();

/// Calls a function of the kernels from a test.
struct Probe {
    /// Includes files of `kernels/` and defines `float4 probe(float4 in, Data data)`, which has one lane; or, with
    /// `lanes`, the same of Vec4.
    std::string source;
    std::map<std::string, int> defines;
    Memory constants = device().allocate(0);  ///< `data.constants`, a `constant void*`
    Memory first = device().allocate(0);      ///< `data.first`, a `global const void*`
    Memory second = device().allocate(0);     ///< `data.second`, likewise
    std::optional<int> lanes{};

    /// The function's result for each input.
    std::vector<glm::vec4> operator()(const std::vector<glm::vec4>& inputs) const;
    glm::vec4 at(const glm::vec4& input) const { return (*this)({input}).front(); }
};

/// Independent and uniform from 0 to just below 1; the same on every run and system.
std::vector<glm::vec4> random_inputs(std::size_t count);

}  // namespace ibl::test
