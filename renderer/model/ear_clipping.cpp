#include "model/ear_clipping.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <numeric>

#include <glm/common.hpp>

namespace ibl {
namespace {

double turn_of(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// A k-d tree of the corners that are not yet cut off. A range's node, with its own corner, lies in its middle.
class CornerTree {
public:
    using Triangle = std::array<glm::dvec2, 3>;

    explicit CornerTree(std::span<const glm::dvec2> points) : nodes_(points.size()), places_(points.size()) {
        for (std::uint32_t i = 0; i < points.size(); ++i) nodes_[i] = {.point = points[i], .corner = i};
        build(0, nodes_.size());
    }

    void remove(std::uint32_t corner) {
        const std::size_t place = places_[corner];
        nodes_[place].is_cut = true;
        for (std::size_t begin = 0, end = nodes_.size();;) {
            const std::size_t middle = std::midpoint(begin, end);
            --nodes_[middle].left;
            if (place == middle) return;
            if (place < middle) {
                end = middle;
            } else {
                begin = middle + 1;
            }
        }
    }

    /// Its own points do not count: a bridge to a hole passes its ends twice.
    bool has_corner_in(const Triangle& triangle) { return search(triangle, 0, nodes_.size()); }

    std::size_t visits() const { return visits_; }

private:
    struct Node {
        glm::dvec2 point{0};
        std::uint32_t corner = 0;
        bool is_cut = false;
        std::size_t left = 0;  ///< corners in its range
        glm::dvec2 low{0};
        glm::dvec2 high{0};
    };

    void build(std::size_t begin, std::size_t end) {
        if (begin == end) return;
        const std::span range = std::span(nodes_).subspan(begin, end - begin);
        glm::dvec2 low = range[0].point;
        glm::dvec2 high = low;
        for (const Node& node : range) {
            low = glm::min(low, node.point);
            high = glm::max(high, node.point);
        }
        const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
        const std::size_t middle = std::midpoint(begin, end);
        std::ranges::nth_element(range, range.begin() + static_cast<std::ptrdiff_t>(middle - begin), {},
                                 [&](const Node& node) { return node.point[axis]; });
        Node& node = nodes_[middle];
        node.left = range.size();
        node.low = low;
        node.high = high;
        places_[node.corner] = middle;
        build(begin, middle);
        build(middle + 1, end);
    }

    /// No, if an axis or an edge separates the triangle from the box.
    static bool touches(const Triangle& triangle, glm::dvec2 low, glm::dvec2 high) {
        const auto& [a, b, c] = triangle;
        const auto reaches = [&](glm::dvec2 from, glm::dvec2 to) {
            return turn_of(from, to, {to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y}) >= 0;
        };
        return std::max({a.x, b.x, c.x}) >= low.x && std::min({a.x, b.x, c.x}) <= high.x &&
               std::max({a.y, b.y, c.y}) >= low.y && std::min({a.y, b.y, c.y}) <= high.y && reaches(a, b) &&
               reaches(b, c) && reaches(c, a);
    }

    bool search(const Triangle& triangle, std::size_t begin, std::size_t end) {
        if (begin == end) return false;
        ++visits_;
        const std::size_t middle = std::midpoint(begin, end);
        const Node& node = nodes_[middle];
        if (node.left == 0 || !touches(triangle, node.low, node.high)) return false;
        if (!node.is_cut && touches(triangle, node.point, node.point) && std::ranges::count(triangle, node.point) == 0)
            return true;
        return search(triangle, begin, middle) || search(triangle, middle + 1, end);
    }

    std::vector<Node> nodes_;
    std::vector<std::size_t> places_;
    std::size_t visits_ = 0;
};

/// An outline as a ring from which corners are cut.
class EarClipper {
public:
    explicit EarClipper(std::span<const glm::dvec2> points) : points_(points), tree_(points), left_(points.size()) {
        const auto count = static_cast<std::uint32_t>(points.size());
        for (std::uint32_t i = 0; i < count; ++i) ring_.push_back({(i + count - 1) % count, (i + 1) % count});
    }

    std::optional<std::vector<glm::uvec3>> run() {
        cut_in_laps();
        cut_from_queue();
        if (left_ >= 3) return std::nullopt;
        return std::move(triangles_);
    }

private:
    struct Link {
        std::uint32_t previous;
        std::uint32_t next;
        std::uint32_t queued = 0;  ///< how often; only its last turn counts
    };

    bool goes_on() const {
        constexpr std::size_t most_visits = 300'000'000;
        return left_ >= 3 && tree_.visits() < most_visits;
    }

    /// An ear does not turn right, and has no other corner in it (Meisters, 1975).
    bool is_ear(std::uint32_t corner) {
        const CornerTree::Triangle ear{points_[ring_[corner].previous], points_[corner], points_[ring_[corner].next]};
        const double turn = turn_of(ear[0], ear[1], ear[2]);
        return turn == 0 || (turn > 0 && !tree_.has_corner_in(ear));
    }

    void cut(std::uint32_t corner) {
        const Link& link = ring_[corner];
        triangles_.emplace_back(link.previous, corner, link.next);
        ring_[link.previous].next = link.next;
        ring_[link.next].previous = link.previous;
        tree_.remove(corner);
        --left_;
        start_ = link.next;
    }

    /// Stored hashes cover the triangles that this order gives, for any outline that it finishes within the allowance.
    void cut_in_laps() {
        constexpr std::uint64_t allowance = 1'000'000'000;
        if (std::uint64_t{left_} * (left_ - 1) / 2 > allowance) return;
        std::uint64_t spent = 0;
        std::size_t misses = 0;
        for (std::uint32_t corner = 0; goes_on() && (spent += left_) <= allowance; corner = ring_[corner].next) {
            // An outline that crosses itself may have no ear, so after a whole lap any corner will do.
            if (!is_ear(corner) && ++misses < left_) continue;
            cut(corner);
            misses = 0;
        }
    }

    /// A cut makes ears only of its two neighbours. They go to the back of the queue, which keeps triangles small.
    void cut_from_queue() {
        std::deque<std::uint32_t> queue;
        const auto enqueue = [&](std::uint32_t corner) {
            queue.push_back(corner);
            ++ring_[corner].queued;
        };
        // Where an outline touches itself, a cut may free a corner that is not its neighbour.
        int fresh_starts = 16;
        while (goes_on()) {
            if (queue.empty() && fresh_starts > 0) {
                --fresh_starts;
                for (std::uint32_t corner = start_; queue.size() < left_; corner = ring_[corner].next) enqueue(corner);
            }
            std::uint32_t corner = start_;
            if (!queue.empty()) {
                corner = queue.front();
                queue.pop_front();
                if (--ring_[corner].queued > 0 || !is_ear(corner)) continue;
            }
            cut(corner);
            enqueue(ring_[corner].previous);
            enqueue(ring_[corner].next);
        }
    }

    std::span<const glm::dvec2> points_;
    CornerTree tree_;
    std::vector<Link> ring_;
    std::size_t left_;
    std::uint32_t start_ = 0;  ///< a corner that is still in the ring
    std::vector<glm::uvec3> triangles_;
};

}  // namespace

std::optional<std::vector<glm::uvec3>> clip_ears(std::span<const glm::dvec2> outline) {
    return EarClipper(outline).run();
}

}  // namespace ibl
