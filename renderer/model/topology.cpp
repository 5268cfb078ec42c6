#include "model/topology.hpp"

#include <numeric>

#include <glm/geometric.hpp>

namespace ibl {
namespace {

/// A Bloom filter that keeps each key within one word. It may claim a key that it was never given.
class KeyFilter {
public:
    explicit KeyFilter(std::size_t keys) : words_(keys / 4 + 1) {}

    void add(std::uint64_t key) { words_[word_of(key)] |= bits_of(key); }
    bool may_have(std::uint64_t key) const { return (words_[word_of(key)] & bits_of(key)) == bits_of(key); }

private:
    std::size_t word_of(std::uint64_t key) const { return (key >> 32) * words_.size() >> 32; }

    static std::uint64_t bits_of(std::uint64_t key) {
        const auto bit = [&](int shift) { return std::uint64_t{1} << (key >> shift & 63); };
        return bit(8) | bit(14) | bit(20) | bit(26);
    }

    std::vector<std::uint64_t> words_;
};

/// Holds all keys that are there twice, in either direction, and so few others that sorting them costs nothing.
std::vector<FaceEdge> repeated_keys(std::span<const std::uint64_t> keys) {
    KeyFilter seen(keys.size());
    KeyFilter repeated(keys.size() / 8);
    for (const std::uint64_t key : keys) {
        const std::uint64_t spread = undirected_key(key) << 1;
        if (seen.may_have(spread)) repeated.add(spread);
        seen.add(spread);
    }
    std::vector<FaceEdge> found;
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
        if (keys[i] != 0 && repeated.may_have(undirected_key(keys[i]) << 1)) found.push_back({keys[i], i});
    }
    return found;
}

/// Calls `visit` with those that have one key, in either direction, in the order of their faces.
template <class Visit>
void each_shared_key(std::vector<FaceEdge> edges, const Visit& visit) {
    std::ranges::sort(edges, {}, [](const FaceEdge& edge) { return std::pair(undirected_key(edge.key), edge.face); });
    for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
        while (end < edges.size() && undirected_key(edges[end].key) == undirected_key(edges[first].key)) ++end;
        if (end - first > 1) visit(std::span<const FaceEdge>(edges).subspan(first, end - first));
    }
}

}  // namespace

std::vector<std::pair<std::uint32_t, std::uint32_t>> reversed_pairs(std::span<const std::uint64_t> keys) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    std::vector<FaceEdge> waiting;
    each_shared_key(repeated_keys(keys), [&](std::span<const FaceEdge> alike) {
        waiting.clear();
        for (const FaceEdge& next : alike) {
            if (waiting.empty() || waiting.back().key == next.key) {
                waiting.push_back(next);
                continue;
            }
            pairs.emplace_back(waiting.back().face, next.face);
            waiting.pop_back();
        }
    });
    std::ranges::sort(pairs);
    return pairs;
}

DisjointSets::DisjointSets(std::size_t members) : parents_(members) { std::iota(parents_.begin(), parents_.end(), 0U); }

std::uint32_t DisjointSets::find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
}

void DisjointSets::join(std::uint32_t one, std::uint32_t other) {
    one = find(one);
    other = find(other);
    parents_[std::max(one, other)] = std::min(one, other);
}

std::vector<bool> faces_wound_otherwise(std::vector<FaceEdge> edges, std::size_t faces) {
    DisjointSets sides(2 * faces);  // each face's front, and then its back
    each_shared_key(std::move(edges), [&](std::span<const FaceEdge> shared) {
        if (shared.size() != 2 || shared[0].key == 0) return;
        const std::uint32_t front = 2 * shared[0].face;
        const std::uint32_t beside = 2 * shared[1].face + (shared[0].key == shared[1].key ? 1 : 0);
        if (sides.find(front) == sides.find(beside ^ 1)) return;  // as on a Möbius strip
        sides.join(front, beside);
        sides.join(front ^ 1, beside ^ 1);
    });
    std::vector<bool> otherwise(faces);
    for (std::uint32_t face = 0; face < faces; ++face) otherwise[face] = sides.find(2 * face) % 2 != 0;
    return otherwise;
}

double solid_angle(const std::array<glm::vec3, 3>& corners, const glm::dvec3& point) {
    const auto way_to = [&](int corner) { return glm::normalize(glm::dvec3(corners[corner]) - point); };
    const glm::dvec3 a = way_to(0);
    const glm::dvec3 b = way_to(1);
    const glm::dvec3 c = way_to(2);
    const double half = std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
    return std::isnan(half) ? 0 : 2 * half;
}

}  // namespace ibl
