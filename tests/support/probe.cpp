#include "support/probe.hpp"

#include <random>

namespace ibl::test {
namespace {

constexpr const char* prologue = R"(
typedef struct {
    constant void* constants;
    global const void* first;
    global const void* second;
} Data;
)";

constexpr const char* epilogue = R"(
kernel void run_probe(global float4* values, uint count, constant float4* constants, global const float4* first,
                      global const float4* second) {
    const uint i = get_global_id(0);
    if (i < count) values[i] = probe(values[i], (Data){constants, first, second});
}
)";

}  // namespace

Engine& engine() {
    // Never destroyed, since a driver may be gone by the time that static objects are.
    static auto* const shared = new Engine();
    return *shared;
}

Device& device() { return engine().device(); }

std::vector<glm::vec4> Probe::operator()(const std::vector<glm::vec4>& inputs) const {
    Program program{prologue + source + epilogue, defines};
    program.defines.emplace("LANES", 1);
    const Memory values = device().upload(inputs);
    const auto count = static_cast<unsigned>(inputs.size());
    device().launch(device().kernel(program, "run_probe"), count, 1, {values, count, constants, first, second});
    std::vector<glm::vec4> results(count);
    device().download(values, results);
    return results;
}

std::vector<glm::vec4> random_inputs(std::size_t count) {
    std::mt19937 bits(static_cast<unsigned>(count));
    const auto next = [&] { return static_cast<float>(bits() >> 8) * 0x1p-24F; };
    std::vector<glm::vec4> inputs(count);
    for (glm::vec4& input : inputs) input = {next(), next(), next(), next()};
    return inputs;
}

}  // namespace ibl::test
