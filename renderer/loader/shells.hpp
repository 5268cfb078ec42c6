#pragma once

#include "loader/assembly.hpp"
#include "loader/bounds.hpp"

namespace ibl::loader {

/// Triangles that hang together. Its facts hold once those that are wound against the rest have been turned.
struct Shell {
    std::vector<std::uint32_t> triangles;
    Bounds bounds;
    bool is_closed = false;  ///< or nearly so
    bool faces_inwards = false;
    bool is_against_normals = false;
    bool is_mixed = false;  ///< some are wound against the rest
};

struct Shells {
    std::vector<Shell> list;
    std::vector<bool> is_against_rest;  ///< for each triangle
};

Shells find_shells(const Assembly& assembly);

/// How often the shell winds round a point: 1 within a closed one that faces outwards, and 0 outside (Jacobson, Kavan
/// and Sorkine-Hornung, 2013).
double winding_number(const Assembly& assembly, const Shells& shells, const Shell& shell, const glm::dvec3& point);

}  // namespace ibl::loader
