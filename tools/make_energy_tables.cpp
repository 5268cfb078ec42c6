// Rewrites kernels/material/energy_tables.f32. Run it after a change to the microfacet functions:
//   cmake --build build --target make-energy-tables && build/make-energy-tables kernels/material/energy_tables.f32

#include <fmt/format.h>

#include "core/files.hpp"
#include "render/energy_tables.hpp"

int main(int argc, char** argv) try {
    if (argc != 2) throw std::invalid_argument("usage: make-energy-tables OUTPUT");
    ibl::Device device("");
    const std::vector<float> tables = ibl::compute_energy_tables(device, 16384);
    ibl::AtomicFile file(argv[1]);
    file.write(std::as_bytes(std::span(tables)));
    file.commit();
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
