#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

// Powers for loops over pixels. Unlike the standard library's they are plain arithmetic, which a compiler vectorises.
// They are good to about five digits.

namespace ibl {

/// For x above 0. Of 0 it is −127.
inline float quick_log2(float x) {
    // Split off the power of two that leaves a factor between √½ and √2, where the series of atanh is short.
    constexpr auto root_of_half = std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2);
    const auto bits = std::bit_cast<std::int32_t>(x);
    const std::int32_t exponent = (bits - root_of_half) >> 23;
    const auto factor = std::bit_cast<float>(bits - (exponent << 23));
    const float t = (factor - 1) / (factor + 1);
    const float half_log = t * (1 + t * t * (1.0F / 3 + t * t * (1.0F / 5)));
    return static_cast<float>(exponent) + 2 * std::numbers::log2e_v<float> * half_log;
}

/// For x below 127. It is 0 for x of −127 or less.
inline float quick_exp2(float x) {
    const float biased = std::max(x, -127.0F) + 127;
    const auto exponent = static_cast<std::int32_t>(biased + 0.5F);  // NOLINT(bugprone-incorrect-roundings): positive
    const float t = (biased - static_cast<float>(exponent)) * std::numbers::ln2_v<float>;
    const float series = 1 + t * (1 + t * (1.0F / 2 + t * (1.0F / 6 + t * (1.0F / 24 + t * (1.0F / 120)))));
    return std::bit_cast<float>(exponent << 23) * series;
}

/// For a base of 0 or more and an exponent above 0.
inline float quick_pow(float base, float exponent) { return base > 0 ? quick_exp2(exponent * quick_log2(base)) : 0; }

/// For x above 0.
inline float quick_cbrt(float x) {
    // A float's bits are nearly its logarithm, so a third of them is a first guess for Newton's method.
    constexpr auto one = static_cast<float>(std::bit_cast<std::int32_t>(1.0F));
    const auto bits = static_cast<float>(std::bit_cast<std::int32_t>(x));
    auto root = std::bit_cast<float>(static_cast<std::int32_t>((bits + 2 * one) * (1.0F / 3)));
    for (int step = 0; step < 2; ++step) root = (2 * root + x / (root * root)) * (1.0F / 3);
    return root;
}

}  // namespace ibl
