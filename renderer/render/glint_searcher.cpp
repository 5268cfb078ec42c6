#include "render/glint_searcher.hpp"

#include <algorithm>
#include <span>

namespace ibl {

GlintSearcher::GlintSearcher(const DeviceScene& scene, const PixelRegion& region)
    : scene_(scene), region_(region), pacer_(scene) {
    if (scene.settings().caustics.probabilities[kernel::LIGHT_MAP] == 0) return;
    search_ = scene.caustic_kernel(kernel::TASK_GLINTS);
    add_ = scene.device().kernel(small_program(), "add_glints");
    found_ = scene.device().allocate(0);
    // Some drivers finish a build only at the first launch.
    scene.run_task(search_, {}, {});
    scene.device().launch(add_, 1, plain_group_size(add_),
                          {kernel::GlintSearch{.cells = 1}, found_, found_, kernel::Launch{}, found_});
}

std::optional<GlintCells> GlintSearcher::survey(SurveyDepth depth, const Observer& observer) {
    BulkVector<glm::vec4> paths;
    const GlintProbe probe = [&](std::span<const kernel::GlintCell> cells, unsigned path_bits) {
        const auto count = static_cast<unsigned>(cells.size());
        const kernel::GlintSearch search{.cells = count, .path_bits = path_bits, .end_path = count << path_bits};
        paths.resize(trace(search, true, 0, scene_.device().upload(cells), observer) ? search.end_path : 0);
        scene_.device().download(found_, paths);
        return std::span<const glm::vec4>(paths);
    };
    return survey_glints(scene_.settings().camera, region_, depth, probe);
}

bool GlintSearcher::trace(const kernel::GlintSearch& search, bool is_survey, unsigned light_rows, const Memory& cells,
                          const Observer& observer) {
    const std::size_t bytes = sizeof(glm::vec4) * search.end_path * (1 + light_rows);
    if (found_.bytes() < bytes) found_ = scene_.device().allocate(bytes);
    const unsigned lanes = scene_.lanes();
    return pacer_.run((search.end_path + lanes - 1) / lanes, lanes, observer, [&](unsigned first, unsigned end) {
        scene_.run_task(search_,
                        {.kind = kernel::TASK_GLINTS,
                         .first_item = first,
                         .end_item = end,
                         .is_survey = is_survey ? 1U : 0U,
                         .pixels = {.light_rows = light_rows},
                         .search = search},
                        {cells, found_});
    });
}

bool GlintSearcher::add_to(const FilmBand& film, unsigned first_set, unsigned sets, const Observer& observer) {
    if (scene_.settings().caustics.probabilities[kernel::LIGHT_MAP] == 0) return true;
    // Only a long render repays a thorough survey. That goes by the samples' numbers, so parts agree.
    constexpr unsigned first_thorough_set = 256 >> kernel::SET_SAMPLE_BITS;
    const unsigned end_set = first_set + sets;
    const unsigned split = std::clamp(first_thorough_set, first_set, end_set);
    return add_at_depth(film, SurveyDepth::quick, first_set, split, observer) &&
           add_at_depth(film, SurveyDepth::thorough, split, end_set, observer);
}

bool GlintSearcher::add_at_depth(const FilmBand& film, SurveyDepth depth, unsigned first_set, unsigned end_set,
                                 const Observer& observer) {
    constexpr unsigned path_bits = 5;
    if (first_set == end_set) return true;
    std::optional<GlintCells>& all = surveyed_.at(static_cast<std::size_t>(depth));
    if (!all) all = survey(depth, observer);
    if (!all) return false;
    const auto from = [&](unsigned pixel) {
        return std::ranges::lower_bound(*all, pixel, {}, &kernel::GlintCell::pixel);
    };
    const std::span in_band(from(film.band().first_pixel), from(film.band().first_pixel + film.band().pixels));
    if (in_band.empty()) return true;
    Device& device = scene_.device();
    const Memory cells = device.upload(in_band);
    const auto count = static_cast<unsigned>(in_band.size());
    const unsigned at_once =
        std::max(static_cast<unsigned>(most_glint_paths >> path_bits) / count / (1 + film.light_rows()), 1U);
    for (unsigned set = first_set; set < end_set; set += at_once) {
        const unsigned places = std::min(at_once, end_set - set) * count;
        const kernel::GlintSearch search{
            .first_set = set, .cells = count, .path_bits = path_bits, .end_path = places << path_bits};
        if (!trace(search, false, film.light_rows(), cells, observer)) return false;
        device.launch(add_, places, plain_group_size(add_),
                      {search, cells, found_, film.launch_over_unfinished(), film.caustics().light});
    }
    return true;
}

}  // namespace ibl
