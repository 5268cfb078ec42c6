#include "compare/compare.hpp"

#include "api/contents.hpp"
#include "compare/development.hpp"
#include "job/output/outputs.hpp"

namespace ibl {
namespace {

constexpr std::string_view difference_picture = "a picture of the difference";

}  // namespace

Comparison compare(const Picture& picture, const Picture& golden, const CompareOptions& options) {
    return compare_images(picture.content().as_stored(), golden.content().as_stored(), options);
}

void save_difference(const Picture& picture, const Picture& golden, const std::filesystem::path& file,
                     const CompareOptions& options) {
    check_is_for_screens(file, difference_picture);
    if (options.mask) check_outputs({file}, {*options.mask});
    write_image(file, draw_difference(picture.content().as_stored(), golden.content().as_stored(), options,
                                      compare(picture, golden, options)));
}

Comparison compare_files(const std::filesystem::path& image, const std::filesystem::path& golden,
                         const CompareOptions& options, const std::optional<std::filesystem::path>& difference,
                         const WarningSink& warn) {
    if (difference) {
        check_is_for_screens(*difference, difference_picture);
        check_outputs({*difference}, {image, golden, options.mask.value_or("")});
    }
    const Image found = read_image(image, ImageContent::as_stored, or_silence(warn));
    const Image wanted = read_image(golden, ImageContent::as_stored, or_silence(warn));
    if (asks_to_develop(options) && found.from_integers == wanted.from_integers)
        or_silence(warn)(std::string(idle_development_warning));
    Comparison result = compare_images(found, wanted, options);
    if (difference) write_image(*difference, draw_difference(found, wanted, options, result));
    return result;
}

}  // namespace ibl
