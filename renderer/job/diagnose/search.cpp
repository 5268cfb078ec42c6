#include "job/diagnose/search.hpp"

#include <algorithm>
#include <cmath>

#include "job/diagnose/sweep.hpp"

namespace ibl {
namespace {

constexpr int probe_samples = 8;
/// Tone curves differ by less than a probe's noise.
constexpr int final_samples = 64;
constexpr std::array scene_faults{SceneFault::map_mirrored, SceneFault::map_rotation, SceneFault::fov,
                                  SceneFault::no_multiscatter, SceneFault::roughness_not_squared};

SceneFaults without_fault(SceneFaults faults, SceneFault kind) {
    using enum SceneFault;
    faults.mirrors_map &= kind != map_mirrored;
    faults.lacks_multiscatter &= kind != no_multiscatter;
    faults.takes_roughness_for_alpha &= kind != roughness_not_squared;
    if (kind == map_rotation) faults.rotation = 0;
    if (kind == fov) faults.zoom = 1;
    return faults;
}

double cost_of_fault(SceneFault kind) {
    return kind == SceneFault::no_multiscatter || kind == SceneFault::roughness_not_squared ? cost_of_subtle_cause
                                                                                            : cost_of_gross_cause;
}

class Search {
public:
    Search(Prober& prober, const Fitter& fitter) : prober_(prober), fitter_(fitter) {}

    Explanation run() {
        SceneFaults start;
        start.hides_map = prober_.scene().environment.visible && fitter_.has_plain_backdrop();
        best_ = trial(start);
        if (start.hides_map) keep_if_better(trial({}));
        start = best_.scene;
        for (const SceneFaults& guess : sweep_maps_and_lenses(prober_, fitter_, start, best_.fit.faults)) {
            if (guess.mirrors_map || guess.rotation != 0 || guess.zoom != 1) keep_if_better(trial(guess));
        }
        refine();
        for (const auto flag : {&SceneFaults::takes_roughness_for_alpha, &SceneFaults::lacks_multiscatter}) {
            SceneFaults other = best_.scene;
            other.*flag = true;
            keep_if_better(trial(other));
        }

        Explanation found{.scene_causes = prune_scene()};
        best_ = trial(best_.scene, final_samples);
        found.picture_causes = fitter_.prune(best_.renders, best_.fit);
        found.scene = best_.scene;
        found.picture = best_.fit.faults;
        found.lacks_occlusion =
            fitter_.is_borne_out(fitter_.judge({best_.renders[1]}, found.picture),
                                 fitter_.judge({best_.renders[0]}, found.picture), cost_of_subtle_cause);
        constexpr double most_unexplained = 0.5;
        found.holds = std::max(fitter_.unexplained(best_.fit), fitter_.unexplained(best_.fit, cells_of_objects())) <
                      most_unexplained;
        return found;
    }

private:
    struct Trial {
        SceneFaults scene;
        Renders renders;
        Fitter::Fit fit;
    };

    bool has(const SceneFaults& faults, SceneFault kind) const {
        using enum SceneFault;
        const Camera& camera = prober_.scene().camera;
        if (kind == map_rotation) return std::abs(std::remainder(faults.rotation, 360)) > 2;
        if (kind == fov) return std::abs(zoomed_fov(camera, faults.zoom) / camera.fov - 1) > 0.02;
        return kind == map_mirrored      ? faults.mirrors_map
               : kind == no_multiscatter ? faults.lacks_multiscatter
                                         : faults.takes_roughness_for_alpha;
    }

    double cost_of(const Trial& own) const {
        double cost = own.fit.cost * (own.scene.hides_map ? cost_of_subtle_cause : 1);
        for (const SceneFault kind : scene_faults) cost *= has(own.scene, kind) ? cost_of_fault(kind) : 1;
        return cost;
    }

    Renders renders_of(const SceneFaults& faults, int samples = probe_samples) {
        return prober_.render_range(faults, fitter_.size(), samples, 1 / fitter_.setting().exposure);
    }

    Trial trial(const SceneFaults& faults, int samples = probe_samples) {
        Trial own{faults, renders_of(faults, samples)};
        own.fit = fitter_.fit(own.renders);
        return own;
    }

    void keep_if_better(Trial other) {
        if (cost_of(other) < cost_of(best_)) best_ = std::move(other);
    }

    /// From the sweep's steps down to a sixteenth of them, with the picture's faults as they are.
    void refine() {
        const auto improves = [&](double degrees, double zoom) {
            Trial other{best_.scene};
            other.scene.rotation += degrees;
            other.scene.zoom *= zoom;
            other.renders = renders_of(other.scene);
            other.fit = fitter_.judge(other.renders, best_.fit.faults);
            if (other.fit.misfit >= best_.fit.misfit) return false;
            best_ = std::move(other);
            return true;
        };
        const bool zooms = prober_.scene().camera.type == Projection::perspective;
        for (const double share : {0.5, 0.5, 0.25, 0.125, 0.0625}) {
            const double zoom = std::pow(sweep_zoom, share);
            if (zooms && !improves(0, zoom)) improves(0, 1 / zoom);
            if (prober_.has_uneven_map() && !improves(sweep_degrees * share, 1)) improves(-sweep_degrees * share, 1);
        }
        best_.fit = fitter_.fit(best_.renders);
    }

    /// As Fitter::prune.
    std::vector<std::pair<double, SceneFault>> prune_scene() {
        std::vector<std::pair<double, SceneFault>> needed;
        for (std::size_t i = 0; i < scene_faults.size();) {
            const SceneFault kind = scene_faults[i++];
            if (!has(best_.scene, kind)) continue;
            Trial simpler = trial(without_fault(best_.scene, kind));
            // Its own fit may lack a fault of the picture, and this one must not get the credit for that.
            const Fitter::Fit without = std::ranges::min(simpler.fit, fitter_.judge(simpler.renders, best_.fit.faults),
                                                         {}, &Fitter::Fit::misfit);
            if (fitter_.is_borne_out(best_.fit, without, cost_of_fault(kind))) {
                needed.emplace_back(without.misfit - best_.fit.misfit, kind);
                continue;
            }
            best_ = std::move(simpler);
            needed.clear();
            i = 0;
        }
        return needed;
    }

    /// The map may fill most of two pictures whose objects have nothing in common.
    std::vector<float> cells_of_objects() {
        SceneFaults hidden = best_.scene;
        hidden.hides_map = true;
        const Screen cover = arranged(halved(toned(prober_.render(hidden, fitter_.size(), 4, false), 1, {})),
                                      best_.fit.faults, Color(0));
        // With a margin, so that their outlines count.
        std::vector<float> cells(cover.pixels.size());
        for (int y = 0, cell = 0; y < cover.size.y; ++y) {
            for (int x = 0; x < cover.size.x; ++x, ++cell) {
                for (int i = 0; i < 25; ++i) {
                    const glm::ivec2 beside =
                        glm::clamp(glm::ivec2(x + i % 5 - 2, y + i / 5 - 2), glm::ivec2(0), cover.size - 1);
                    cells[cell] = std::max(cells[cell], cover.at(beside.x, beside.y).a);
                }
            }
        }
        return cells;
    }

    Prober& prober_;
    const Fitter& fitter_;
    Trial best_;
};

}  // namespace

Explanation explain(Prober& prober, const Fitter& fitter) { return Search(prober, fitter).run(); }

}  // namespace ibl
