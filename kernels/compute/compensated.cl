#pragma once

/// Adds `value` to `sum`, and what rounding takes from that addition to `lost` (Knuth's two-sum). The pair has about
/// twice the digits of a float, on devices without doubles too.
#define ADD_COMPENSATED(Type, sum, lost, value)                                 \
    do {                                                                        \
        const Type term = (value), next = (sum) + term, arrived = next - (sum); \
        (lost) += ((sum) - (next - arrived)) + (term - arrived);                \
        (sum) = next;                                                           \
    } while (0)
