#pragma once

#include <future>

#include "job/batch_finish.hpp"

namespace ibl {

/// The part of a batch that needs the device. While it renders one job, other threads read the next one's files.
class BatchRenderer {
public:
    /// All three must outlive it.
    BatchRenderer(const std::vector<PlannedJob>& jobs, const BatchOptions& options, const WarningSink& warn);

    const DeviceInfo& device() const { return device_.info(); }

    /// To be called for each job in turn. Throws what goes wrong with that job.
    DevelopedJob develop(std::size_t index, const Observer& observer);

private:
    struct Files {
        Scene scene;
        std::optional<Image> golden;
        std::string golden_fault;
    };

    Scene read_scene(const PlannedJob& job) const;
    Files read_files(const PlannedJob& job) const;
    void read_ahead(std::size_t index);
    void take_map(std::future<MapFile> file);
    std::optional<Image> existing_output(const PlannedJob& job, const std::string& recipe) const;
    double stops_for(const PlannedJob& job, const Scene& scene, const Image& image, const Observer& observer);
    void add_pictures(const PlannedJob& job, const Scene& scene, DevelopedJob& developed, const Observer& observer);

    const std::vector<PlannedJob>& jobs_;
    const BatchOptions& options_;
    const WarningSink& warn_;
    std::optional<Image> backplate_;
    std::string backplate_hash_;
    Device device_;

    std::optional<LoadedMap> map_;  ///< one at a time: jobs come sorted by their map
    std::exception_ptr map_fault_;
    std::string turntable_;  ///< the one that `turntable_stops_` belongs to
    double turntable_stops_ = 0;

    std::future<Files> next_files_;
    std::future<MapFile> next_map_;  ///< only if the next job has another
};

}  // namespace ibl
