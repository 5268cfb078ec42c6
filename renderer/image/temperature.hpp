#pragma once

#include "core/color.hpp"

namespace ibl {

constexpr double lowest_kelvin = 1000;
constexpr double highest_kelvin = 25000;

/// With a luminance of 1. As in IES TM-30, it is a black body's up to 4,000 K, CIE daylight from 5,000 K, and a blend
/// between. So 6,500 K is white.
Color color_of_temperature(double kelvin);

}  // namespace ibl
