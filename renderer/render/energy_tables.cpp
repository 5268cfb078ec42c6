#include "render/energy_tables.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "device/kernel_source.hpp"
#include "shared/material.h"

namespace ibl {

std::vector<float> embedded_energy_tables() {
    static_assert(std::endian::native == std::endian::little, "the file holds little-endian floats");
    const std::string_view bytes = embedded_file("material/energy_tables.f32");
    std::vector<float> tables(kernel::ENERGY_FLOATS);
    std::memcpy(tables.data(), bytes.data(), std::min(bytes.size(), tables.size() * sizeof(float)));
    return tables;
}

std::vector<float> compute_energy_tables(Device& device, unsigned samples) {
    constexpr int lanes = 8;
    constexpr std::size_t slice_items = kernel::ENERGY_SLICE / lanes;
    const Program program = Program::from_file("entry/energy_tables.cl", {{"LANES", lanes}});
    std::vector<float> tables(kernel::ENERGY_FLOATS);
    const Memory memory = device.upload(tables);
    device.launch(device.kernel(program, "tabulate_reflection"), slice_items, 1, {memory, samples});
    device.launch(device.kernel(program, "tabulate_glass"), slice_items * 2 * kernel::ENERGY_IOR_NODES, 1,
                  {memory, samples});
    device.launch(device.kernel(program, "tabulate_sheen"), slice_items, 1, {memory, samples});
    device.launch(device.kernel(program, "tabulate_stretched"), kernel::STRETCHED_NODES / lanes, 1,
                  {memory, samples / 4});
    device.download(memory, tables);
    return tables;
}

}  // namespace ibl
