#pragma once

#include <future>
#include <set>

#include "core/stopwatch.hpp"
#include "job/batch/delivery.hpp"
#include "job/shot/shot.hpp"

namespace ibl {

/// The part of a batch that needs the device. While it renders one job, other threads read the next one's files.
class BatchRenderer {
public:
    /// All of these must outlive it. `lead` is the first of the batch's devices, which stands for all in the recipes.
    BatchRenderer(Engine& engine, const ImageWriter& writer, const std::vector<PlannedJob>& jobs,
                  const BatchOptions& options, const WarningSink& warn, DeviceInfo lead);

    /// `next` is the job that it will be asked for after this one, if that is known. Throws what goes wrong with this
    /// one.
    DevelopedJob develop(std::size_t index, std::optional<std::size_t> next, const Observer& observer);

private:
    struct Files {
        std::shared_future<Scene> still;  ///< as it was loaded
        std::optional<Scene> frame;
        std::optional<Image> golden;
        std::string golden_fault;

        const Scene& scene() const { return frame ? *frame : still.get(); }
    };

    Scene read_scene(const PlannedJob& job) const;
    Files read_files(const PlannedJob& job, const std::shared_future<Scene>& still) const;
    DevelopedJob develop_files(const PlannedJob& job, Files& files, Stopwatch& watch, const Observer& observer);
    void read_ahead(std::size_t index);
    void take_next_map();
    std::optional<Image> existing_output(const PlannedJob& job, const std::string& recipe) const;
    double meter(const PlannedJob& job, const Scene& still, const Image& image, const Observer& observer);
    void add_pictures(const PlannedJob& job, const Files& files, DevelopedJob& developed, const Observer& observer);

    Engine& engine_;
    const ImageWriter& writer_;
    const std::vector<PlannedJob>& jobs_;
    const BatchOptions& options_;
    const WarningSink& warn_;
    DeviceInfo device_;
    std::string writer_hash_;

    LoadedMap* map_ = nullptr;  ///< the engine's: jobs come sorted by their map
    std::exception_ptr map_fault_;
    std::string turntable_;  ///< the one that `turntable_stops_` belongs to
    double turntable_stops_ = 0;
    std::set<std::string> render_warnings_;  ///< each is given once, however many maps or frames its scene has

    std::shared_future<Scene> next_still_;  ///< loaded once for all frames of a turntable, even if that fails
    const PlannedJob* last_read_ = nullptr;
    std::future<Files> next_files_;
    std::optional<MapReading> next_map_;  ///< only if the next job has another
};

}  // namespace ibl
