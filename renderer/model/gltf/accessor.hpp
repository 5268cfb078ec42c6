#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <glm/mat4x4.hpp>

#include "model/gltf/document.hpp"

namespace ibl::gltf {

/// An array of scalars, vectors or matrices in a document's buffers, known to lie inside them.
class Accessor {
public:
    /// Fails unless an element has from `fewest` to `most` components. `purpose` is for messages.
    Accessor(const GltfDocument& document, int index, std::string_view purpose, int fewest, int most);

    std::size_t size() const { return size_; }
    /// Whether its components are plain unsigned integers.
    bool holds_indices() const;

    /// Components that the element lacks are those of (0, 0, 0, 1).
    glm::dvec4 operator[](std::size_t index) const;
    glm::dmat4 matrix(std::size_t index) const;

private:
    void read_substitutes(const GltfDocument& document, const tinygltf::Accessor& source, const std::string& name);
    /// Null for an element that is all zeros.
    const char* element(std::size_t index) const;
    double component(const char* element, int index) const;

    std::size_t size_ = 0;
    int type_ = 0;
    int components_ = 0;
    std::size_t component_size_ = 0;
    double unit_ = 0;  ///< what stands for 1 in normalised integers; 0 for other components
    const char* first_ = nullptr;
    std::size_t stride_ = 0;
    std::vector<std::pair<std::size_t, const char*>> substitutes_;  ///< of a sparse accessor, by rising index
};

}  // namespace ibl::gltf
