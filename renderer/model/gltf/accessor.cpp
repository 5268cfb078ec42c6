#include "model/gltf/accessor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include <fmt/format.h>

namespace ibl::gltf {
namespace {

/// Calls `use` with a zero of the component type. Gives 0 for a type that glTF does not have.
template <class Use>
double with_component_type(int type, Use use) {
    switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
        return use(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return use(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
        return use(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return use(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        return use(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
        return use(float{});
    default:
        return 0;
    }
}

std::size_t size_of_component(int type) {
    return static_cast<std::size_t>(with_component_type(type, [](auto zero) -> double { return sizeof zero; }));
}

double load_component(int type, const char* bytes) {
    return with_component_type(type, [&](auto value) -> double {
        std::memcpy(&value, bytes, sizeof value);
        return value;
    });
}

bool is_index_type(int type) {
    return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE || type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

/// Where elements lie in a buffer view.
struct ElementRun {
    int view = 0;
    std::size_t offset = 0;
    std::size_t count = 0;
    std::size_t element_size = 0;
    std::size_t stride = element_size;
};

const char* locate_run(const GltfDocument& document, const ElementRun& run, const std::string& name) {
    const std::string_view bytes = document.view_bytes(run.view);
    if (run.stride < run.element_size) document.fail(fmt::format("{} has a stride shorter than its elements", name));
    const std::size_t room = bytes.size() - std::min(run.offset, bytes.size());
    if (room < run.element_size || run.count > (room - run.element_size) / run.stride + 1) {
        document.fail(fmt::format("{} runs past the end of buffer view {}: it claims {} elements in {} bytes", name,
                                  run.view, run.count, room));
    }
    return bytes.data() + run.offset;
}

}  // namespace

Accessor::Accessor(const GltfDocument& document, int index, std::string_view purpose, int fewest, int most) {
    const tinygltf::Accessor& source = document.at(document.content().accessors, index, "accessor");
    const std::string name = fmt::format("accessor {} ({})", index, purpose);
    size_ = source.count;
    type_ = source.componentType;
    components_ = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type));
    component_size_ = size_of_component(type_);
    if (component_size_ == 0) document.fail(fmt::format("{} has the unknown componentType {}", name, type_));
    if (components_ < fewest || components_ > most) {
        document.fail(fmt::format("{} has {} components where {} are needed", name, components_, most));
    }
    if (source.normalized && type_ != TINYGLTF_COMPONENT_TYPE_FLOAT) {
        unit_ =
            with_component_type(type_, [](auto zero) -> double { return std::numeric_limits<decltype(zero)>::max(); });
    }

    if (source.bufferView != -1) {
        ElementRun run{source.bufferView, source.byteOffset, size_,
                       component_size_ * static_cast<std::size_t>(components_)};
        const std::size_t stride = document.at(document.content().bufferViews, run.view, "buffer view").byteStride;
        if (stride != 0) run.stride = stride;
        stride_ = run.stride;
        first_ = locate_run(document, run, name);
    } else if (size_ > document.buffer_bytes()) {
        document.fail(fmt::format("{} claims {} elements, more than the buffers have bytes", name, size_));
    }
    if (source.sparse.isSparse) read_substitutes(document, source, "the sparse part of " + name);
}

void Accessor::read_substitutes(const GltfDocument& document, const tinygltf::Accessor& source,
                                const std::string& name) {
    const auto& sparse = source.sparse;
    const int index_type = sparse.indices.componentType;
    if (!is_index_type(index_type)) document.fail(fmt::format("{} needs unsigned integers as indices", name));
    const auto count = static_cast<std::size_t>(sparse.count);
    const ElementRun indices{sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count,
                             size_of_component(index_type)};
    const ElementRun values{sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), count,
                            component_size_ * static_cast<std::size_t>(components_)};
    const char* first_index = locate_run(document, indices, name);
    const char* first_value = locate_run(document, values, name);
    for (std::size_t i = 0; i < count; ++i) {
        const auto index = static_cast<std::size_t>(load_component(index_type, first_index + i * indices.stride));
        if (index >= size_) document.fail(fmt::format("{} has the index {}, which is out of range", name, index));
        substitutes_.emplace_back(index, first_value + i * values.stride);
    }
    std::ranges::sort(substitutes_);
}

bool Accessor::holds_indices() const { return is_index_type(type_) && unit_ == 0; }

const char* Accessor::element(std::size_t index) const {
    const auto found = std::ranges::lower_bound(substitutes_, index, {}, [](const auto& entry) { return entry.first; });
    if (found != substitutes_.end() && found->first == index) return found->second;
    return first_ != nullptr ? first_ + index * stride_ : nullptr;
}

double Accessor::component(const char* element, int index) const {
    if (element == nullptr) return 0;
    const double value = load_component(type_, element + static_cast<std::size_t>(index) * component_size_);
    return unit_ == 0 ? value : std::max(value / unit_, -1.0);
}

glm::dvec4 Accessor::operator[](std::size_t index) const {
    const char* bytes = element(index);
    glm::dvec4 vector(0, 0, 0, 1);
    for (int i = 0; i < std::min(components_, 4); ++i) vector[i] = component(bytes, i);
    return vector;
}

glm::dmat4 Accessor::matrix(std::size_t index) const {
    const char* bytes = element(index);
    glm::dmat4 result(1);
    for (int i = 0; i < components_; ++i) result[i / 4][i % 4] = component(bytes, i);
    return result;
}

}  // namespace ibl::gltf
