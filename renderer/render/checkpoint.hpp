#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "core/stopwatch.hpp"
#include "image/sample_range.hpp"
#include "render/film_band.hpp"
#include "render/progress.hpp"

namespace ibl {

/// A render's exact state in a file, so that it can go on to the same pixels. docs/long-renders.md has the format.
class Checkpoint {
public:
    /// Hashes of all that decides the samples' values.
    struct Identity {
        std::uint64_t written = 0;
        std::uint64_t of_earlier_releases = written;

        bool fits(std::uint64_t stored) const { return stored == written || stored == of_earlier_releases; }
    };

    Checkpoint(std::filesystem::path file, Identity identity, SampleRange samples)
        : file_(std::move(file)), identity_(identity), samples_(samples) {}

    /// What a file says of itself.
    struct Label {
        std::uint64_t identity = 0;
        SampleRange samples;  ///< that it was to have in the end
        std::size_t floats_in_finished_pixel = 0;
        unsigned light_rows = 0;
    };

    /// Nothing unless the file starts as a sound checkpoint does.
    static std::optional<Label> label_of(const std::filesystem::path& file);

    struct Restored {
        Progress progress;
        FilmBand film;
        unsigned end_sample = 0;  ///< with `may_end_early`, where a time limit made the finished tiles end
    };

    /// Nothing if there is no file yet. Fills the finished pixels of `image`. Throws InputError for a file that is
    /// damaged or belongs to another render.
    std::optional<Restored> restore(Device& device, Image& image, bool may_end_early) const;

    /// A file that cannot be written is no reason to stop rendering: see `fault`.
    void save(Device& device, const Progress& progress, unsigned end_sample, const FilmBand& film, Image& image);

    /// Why the last save failed. Empty if it did not.
    const std::string& fault() const { return fault_; }

    /// Saves are spaced so that they take a small share of the time, however large the film.
    bool is_due() const { return since_saved_.seconds() > std::max(1.0, 20 * seconds_to_save_); }

private:
    void write(Device& device, const Progress& progress, unsigned end_sample, const FilmBand& film, Image& image) const;

    std::filesystem::path file_;
    Identity identity_;
    SampleRange samples_;
    Stopwatch since_saved_;
    double seconds_to_save_ = 0;
    std::string fault_;
};

}  // namespace ibl
