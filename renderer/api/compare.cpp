#include "analysis/compare.hpp"

#include "api/contents.hpp"
#include "job/outputs.hpp"

namespace ibl {
namespace {

constexpr std::string_view difference_picture = "a picture of the difference";

}  // namespace

Comparison compare(const Picture& picture, const Picture& golden, const CompareOptions& options) {
    return compare_images(picture.content().image, golden.content().image, options);
}

void save_difference(const Picture& picture, const Picture& golden, const std::filesystem::path& file,
                     const CompareOptions& options) {
    check_is_for_screens(file, difference_picture);
    write_image(file, draw_difference(picture.content().image, golden.content().image, options));
}

Comparison compare_files(const std::filesystem::path& image, const std::filesystem::path& golden,
                         const CompareOptions& options, const std::optional<std::filesystem::path>& difference,
                         const WarningSink& warn) {
    if (difference) {
        check_is_for_screens(*difference, difference_picture);
        check_outputs({*difference}, {image, golden});
    }
    const Picture found = Picture::read(image, warn);
    const Picture wanted = Picture::read(golden, warn);
    if (difference) save_difference(found, wanted, *difference, options);
    return compare(found, wanted, options);
}

}  // namespace ibl
