#include "render/glint_searcher.hpp"

#include <algorithm>
#include <span>

namespace ibl {
namespace {

constexpr unsigned cells_in_pixel = kernel::GLINT_SIDE * kernel::GLINT_SIDE;
constexpr std::size_t most_paths_at_once = 1 << 20;

/// How likely a cell is to hold a rare glint, from the gaps by which its paths missed the bright part.
float likelihood(std::span<const glm::vec4> paths) {
    constexpr float near = 0.005F;
    constexpr float too_far = 0.35F;
    float least = kernel::GAP_IF_ROUGH;
    float next = least;
    float most = 0;
    std::size_t hits = 0;
    for (const glm::vec4& path : paths) {
        next = std::min(next, std::max(least, path.w));
        least = std::min(least, path.w);
        most = std::max(most, path.w);
        hits += path.r + path.g + path.b > 0 ? 1 : 0;
    }
    if (paths.size() == 1) return least < float{kernel::GAP_IF_ROUGH} ? 1 / (least + near) : 0;
    // A sun's halo is bright too, so paths that all hit prove nothing unless they all look the same way.
    if (least > too_far || (4 * hits > 3 * paths.size() && most - least < near)) return 0;
    // Where the paths all miss by about the same, as on a flat mirror, the rest of the cell misses too.
    const float spread = hits > 0 ? 1 : std::min(4 * (next - least) / (least + near), 1.0F);
    return spread < 0.05F ? 0 : spread * spread / (least * least + near * near);
}

bool is_before(const kernel::GlintCell& a, const kernel::GlintCell& b) {
    return std::pair(a.pixel, a.cell) < std::pair(b.pixel, b.cell);
}

/// Each with the four beside it, since a few paths may miss a glint that the next pixel's come near.
std::vector<kernel::GlintCell> with_neighbours(const std::vector<kernel::GlintCell>& pixels,
                                               const kernel::Camera& camera) {
    std::vector<kernel::GlintCell> all;
    for (const kernel::GlintCell& middle : pixels) {
        for (const unsigned step : {0U, 1U, -1U, camera.width, -camera.width}) {
            if (middle.pixel + step < camera.width * camera.height) all.push_back({middle.pixel + step, middle.cell});
        }
    }
    std::ranges::sort(all, is_before);
    all.erase(std::ranges::unique(all, {}, &kernel::GlintCell::pixel).begin(), all.end());
    return all;
}

}  // namespace

GlintSearcher::GlintSearcher(const DeviceScene& scene, const Observer& observer) : scene_(scene), pacer_(scene) {
    if (scene.settings().caustics.probabilities[kernel::LIGHT_MAP] == 0) return;
    search_ = scene.kernel("glints.cl", "search_glints");
    add_ = scene.kernel("glints.cl", "add_glints");
    found_ = scene.device().allocate(sizeof(glm::vec4) * most_paths_at_once);
    // Some drivers finish a build only at the first launch.
    scene.device().launch(add_, 1, plain_group_size(add_),
                          {kernel::GlintSearch{.cells = 1}, found_, found_, kernel::Launch{}, found_});

    // Ever fewer places get ever more paths. Glints are lines and points, so a large picture has no more than its
    // share.
    const kernel::Camera& camera = scene.settings().camera;
    const std::size_t pixels = std::size_t{camera.width} * camera.height;
    const std::size_t size = std::clamp<std::size_t>(pixels, 1 << 14, 1 << 21);
    const auto any_pixel = [](std::size_t i) {
        return kernel::GlintCell{static_cast<unsigned>(i), kernel::WHOLE_PIXEL};
    };
    const auto narrowed = [&](const Cells& cells, unsigned path_bits, std::size_t most) {
        return likeliest(
            cells.size(), [&](std::size_t i) { return cells[i]; }, path_bits, most, observer);
    };
    const Cells smooth = with_neighbours(likeliest(pixels, any_pixel, 0, size / 2, observer), camera);
    const Cells many = with_neighbours(narrowed(smooth, 4, size / 64), camera);
    const Cells few = narrowed(many, 7, size / 192);
    const auto cell_of_few = [&](std::size_t i) {
        return kernel::GlintCell{few[i / cells_in_pixel].pixel, static_cast<int>(i % cells_in_pixel)};
    };
    cells_ = likeliest(few.size() * cells_in_pixel, cell_of_few, 6, size / 128, observer);
    std::ranges::sort(cells_, is_before);
}

GlintSearcher::Cells GlintSearcher::likeliest(std::size_t count,
                                              const std::function<kernel::GlintCell(std::size_t)>& cell,
                                              unsigned path_bits, std::size_t most, const Observer& observer) {
    std::vector<std::pair<float, std::size_t>> best;
    Cells batch;
    BulkVector<glm::vec4> paths;
    for (std::size_t first = 0; first < count; first += batch.size()) {
        batch.resize(std::min(count - first, most_paths_at_once >> path_bits));
        for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = cell(first + i);
        const auto size = static_cast<unsigned>(batch.size());
        if (!trace({.cells = size, .path_bits = path_bits, .end_path = size << path_bits, .is_survey = 1},
                   scene_.device().upload(batch), observer))
            return {};
        paths.resize(std::size_t{size} << path_bits);
        scene_.device().download(found_, paths);
        for (std::size_t i = 0; i < size; ++i) {
            const float score = likelihood(std::span(paths).subspan(i << path_bits, std::size_t{1} << path_bits));
            if (score > 0) best.emplace_back(-score, first + i);
        }
        if (best.size() <= most) continue;
        std::ranges::nth_element(best, best.begin() + static_cast<std::ptrdiff_t>(most));
        best.resize(most);
    }
    std::ranges::sort(best);
    Cells cells(best.size());
    std::ranges::transform(best, cells.begin(), [&](const auto& scored) { return cell(scored.second); });
    return cells;
}

bool GlintSearcher::trace(const kernel::GlintSearch& search, const Memory& cells, const Observer& observer) {
    const unsigned lanes = scene_.lanes();
    return pacer_.run((search.end_path + lanes - 1) / lanes, lanes, observer, [&](unsigned first, unsigned end) {
        scene_.run(search_, end - first, {search, first, end, cells, found_});
    });
}

bool GlintSearcher::add_to(const FilmBand& film, unsigned first_set, unsigned sets, const Observer& observer) {
    constexpr unsigned path_bits = 5;
    const auto from = [&](unsigned pixel) {
        return std::ranges::lower_bound(cells_, pixel, {}, &kernel::GlintCell::pixel);
    };
    const std::span in_band(from(film.band().first_pixel), from(film.band().first_pixel + film.band().pixels));
    if (in_band.empty()) return true;
    Device& device = scene_.device();
    const Memory cells = device.upload(in_band);
    const auto count = static_cast<unsigned>(in_band.size());
    const auto at_once = static_cast<unsigned>((most_paths_at_once >> path_bits) / count);
    for (unsigned done = 0; done < sets; done += at_once) {
        const unsigned places = std::min(at_once, sets - done) * count;
        const kernel::GlintSearch search{
            .first_set = first_set + done, .cells = count, .path_bits = path_bits, .end_path = places << path_bits};
        if (!trace(search, cells, observer)) return false;
        device.launch(add_, places, plain_group_size(add_),
                      {search, cells, found_, film.launch_over_unfinished(), film.caustics().light});
    }
    return true;
}

}  // namespace ibl
