#include "model/array/array.hpp"

#include <atomic>

#include "core/memory.hpp"
#include "ibl/error.hpp"

namespace ibl {

Array::Array(std::vector<std::size_t> shape, const Values& values) {
    static std::atomic<std::uint64_t> last_serial = 0;
    auto content = std::make_shared<Content>();
    content->shape = std::move(shape);
    content->serial = ++last_serial;
    double count = 1;  // which cannot wrap around
    for (const std::size_t side : content->shape) count *= static_cast<double>(side);
    std::visit(
        [&]<class Number>(std::span<const Number> given) {
            if (static_cast<double>(given.size()) != count)
                throw InputError(
                    fmt::format("{} values are no array of the shape {}", given.size(), content->shape_as_text()));
            require_memory(given.size_bytes(), "a copy of an array");
            content->values = BulkVector<Number>(given.begin(), given.end());
        },
        values);
    content_ = std::move(content);
}

const std::vector<std::size_t>& Array::shape() const { return content_->shape; }

Array::Values Array::values() const {
    return std::visit([](const auto& own) { return Values(std::span(own)); }, content_->values);
}

}  // namespace ibl
