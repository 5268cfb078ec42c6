#pragma once

#include <cstddef>
#include <random>
#include <vector>

#include "support/probe.hpp"

namespace ibl::test {

/// From -1 to 1; the same on every system.
inline std::vector<float> random_floats(std::size_t count, std::mt19937& random) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(random() >> 8) * 0x1p-23F - 1;
    return values;
}

/// The test device posing as a CPU with AVX2, one with AVX-512, a GPU and a very small GPU, to get their tunings.
inline std::vector<DeviceInfo> device_kinds() {
    std::vector<DeviceInfo> kinds(4, device().info());
    kinds[0].type = kinds[1].type = DeviceType::cpu;
    kinds[0].vector_width = 8;
    kinds[1].vector_width = 16;
    kinds[2].type = kinds[3].type = DeviceType::gpu;
    kinds[3].largest_work_group = 24;
    kinds[3].local_memory_bytes = 4096;
    return kinds;
}

}  // namespace ibl::test
