#include "model/formats.hpp"

#include "core/text.hpp"

namespace ibl {

std::optional<ModelFormat> model_format_of(const std::filesystem::path& file) {
    const std::string name = lower_case(to_utf8(file.filename()));
    for (std::size_t place = 0; place < model_extensions.size(); ++place) {
        if (name.ends_with(model_extensions[place])) return static_cast<ModelFormat>(place);
    }
    return std::nullopt;
}

}  // namespace ibl
