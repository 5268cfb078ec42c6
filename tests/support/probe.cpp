#include "support/probe.hpp"

#include <random>

#include "render/kernel_form.hpp"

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

constexpr const char* wide_epilogue = R"(
kernel void run_probe(global float4* values, uint count, constant float4* constants, global const float4* first,
                      global const float4* second) {
    const uint start = get_global_id(0) * LANES;
    const Mask wanted = start + bits_as_uint(lane_numbers()) < count;
    Vec4 in = {0};
    FOR_EACH_LANE(lane, wanted) write_lane(&in, lane, values[start + lane]);
    const Vec4 out = probe(in, (Data){constants, first, second});
    FOR_EACH_LANE(lane, wanted) values[start + lane] = read_lane(&out, lane);
}
)";

}  // namespace

Engine& engine() {
    // Never destroyed, since a driver may be gone by the time that static objects are.
    static auto* const shared = new Engine();
    return *shared;
}

Device& device() { return engine().device(); }

int own_lanes() { return choose_kernel_form(device().info(), {}, {}, Observer().warn).lanes; }

std::vector<glm::vec4> Probe::operator()(const std::vector<glm::vec4>& inputs) const {
    Program program{prologue + source + (lanes ? wide_epilogue : epilogue), defines};
    program.defines.emplace("LANES", lanes.value_or(1));
    const Memory values = device().upload(inputs);
    const auto count = static_cast<unsigned>(inputs.size());
    const auto width = static_cast<unsigned>(lanes.value_or(1));
    device().launch(device().kernel(program, "run_probe"), (count + width - 1) / width, 1,
                    {values, count, constants, first, second});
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
