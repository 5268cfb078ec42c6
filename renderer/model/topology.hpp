#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <glm/vec3.hpp>

/// How faces join, told from checksums of their edges. The edges within a patch cancel, so the sum over its faces
/// stands for its rim: a closed surface has 0, and a patch that is wound the other way has the negative.
namespace ibl {

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
inline std::uint64_t scrambled(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58'476D'1CE4'E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D0'49BB'1331'11EB;
    return bits ^ (bits >> 31);
}

inline std::uint64_t point_key(const glm::vec3& point) {
    // The sum makes -0 into 0.
    const auto bits = [&](int axis) { return std::uint64_t{std::bit_cast<std::uint32_t>(point[axis] + 0.0F)}; };
    return scrambled((bits(0) << 32 | bits(1)) + (bits(2) + 1) * 0x9E37'79B9'7F4A'7C15);
}

/// From the keys of its ends.
inline std::uint64_t edge_key(std::uint64_t from, std::uint64_t to) {
    return from * std::rotl(to, 29) - to * std::rotl(from, 29);
}

inline std::uint64_t reversed_key(std::uint64_t key) { return std::uint64_t{0} - key; }
inline std::uint64_t undirected_key(std::uint64_t key) { return std::min(key, reversed_key(key)); }

/// The indices of keys that are each other's reverse, the lower first. None is in two pairs, and 0 is in none.
std::vector<std::pair<std::uint32_t, std::uint32_t>> reversed_pairs(std::span<const std::uint64_t> keys);

/// Of a triangle, as a point sees it: positive from behind (Van Oosterom and Strackee, 1983).
double solid_angle(const std::array<glm::vec3, 3>& corners, const glm::dvec3& point);

/// Each set is known by its lowest member.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t members);

    std::uint32_t find(std::uint32_t member);
    void join(std::uint32_t one, std::uint32_t other);

private:
    std::vector<std::uint32_t> parents_;
};

struct FaceEdge {
    std::uint64_t key = 0;
    std::uint32_t face = 0;
};

/// For each face, whether it is wound against the lowest one that it is joined to, over edges that two faces share.
std::vector<bool> faces_wound_otherwise(std::vector<FaceEdge> edges, std::size_t faces);

}  // namespace ibl
