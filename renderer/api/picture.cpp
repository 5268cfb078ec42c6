#include "ibl/picture.hpp"

#include <utility>

#include <fmt/format.h>

#include "api/contents.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "image/light_layers.hpp"
#include "job/merge/merge.hpp"
#include "job/output/film_record.hpp"
#include "scene/camera_matrices.hpp"

namespace ibl {

Picture::Picture(int width, int height, std::span<const float> rgb, std::span<const float> alpha) {
    Image image{.width = width, .height = height};
    const std::size_t pixels = image.pixel_count();
    if (width < 1 || height < 1 || rgb.size() != 3 * pixels || (!alpha.empty() && alpha.size() != pixels)) {
        throw InputError(fmt::format("{} colour values and {} of alpha are no picture of {} x {}", rgb.size(),
                                     alpha.size(), width, height));
    }
    image.rgb.assign(rgb.begin(), rgb.end());
    image.alpha.assign(alpha.begin(), alpha.end());
    content_ = std::make_shared<Content>(Content{std::move(image)});
}

Picture::Picture(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

Picture Picture::read(const std::filesystem::path& file, const WarningSink& warn) {
    Content content{read_image(file, ImageContent::as_stored, or_silence(warn))};
    if (content.image.placement)
        content.stored = std::exchange(content.image, read_image(file, ImageContent::everything, or_silence(warn)));
    return Picture(std::make_shared<Content>(std::move(content)));
}

Picture Picture::read_render(const std::filesystem::path& file, const WarningSink& warn) {
    Image image = read_image(file, ImageContent::as_stored, or_silence(warn));
    const Film film = recorded_film(image);
    return Picture(std::make_shared<Content>(Content{std::move(image), film}));
}

std::optional<CameraFacts> Picture::camera() const {
    if (content_->facts) return content_->facts->camera;
    const Placement place = content_->image.place();
    return recorded_camera(content_->image.matrices, {place.whole_width, place.whole_height});
}

int Picture::width() const { return content_->image.width; }
int Picture::height() const { return content_->image.height; }
std::span<const float> Picture::rgb() const { return content_->image.rgb; }
std::span<const float> Picture::alpha() const { return content_->image.alpha; }
bool Picture::was_cancelled() const { return content_->cancelled; }
const RenderFacts* Picture::render_facts() const { return content_->facts ? &*content_->facts : nullptr; }

std::span<const float> Picture::layer(std::string_view name) const {
    const Layer* found = content_->image.find_layer(name);
    return found != nullptr ? std::span(found->values) : std::span<const float>();
}

std::vector<std::string> Picture::light_groups() const { return light_groups_of(content_->image); }

Picture merge(const std::vector<std::filesystem::path>& parts, const WarningSink& warn) {
    Image whole = merge_parts(parts, or_silence(warn));
    const Film film = recorded_film(whole);
    return Picture(std::make_shared<Picture::Content>(Picture::Content{std::move(whole), film}));
}

}  // namespace ibl
