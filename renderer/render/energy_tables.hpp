#pragma once

#include <vector>

#include "device/device.hpp"

namespace ibl {

/// The tables of kernels/material/energy.cl, as stored in kernels/material/energy_tables.f32.
std::vector<float> embedded_energy_tables();

/// Computes them anew from the materials' own functions, with `samples` directions for each node; a quarter of
/// that in the large table for anisotropy.
std::vector<float> compute_energy_tables(Device& device, unsigned samples);

}  // namespace ibl
