#pragma once

#include "loader/assembly.hpp"

namespace ibl::loader {

/// The triangles of one polygon, within one part of an assembly.
struct TriangleRun {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    std::uint32_t size() const { return end - first; }
};

/// Two faces in one place, back to back. They may be cut into triangles in different ways.
struct Twins {
    TriangleRun earlier;
    TriangleRun later;
};

/// Leaves out the faces where two bodies touch.
std::vector<Twins> find_twins(const Assembly& assembly);

}  // namespace ibl::loader
