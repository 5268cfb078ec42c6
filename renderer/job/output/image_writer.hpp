#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "image/image_file.hpp"
#include "job/engine.hpp"
#include "post/display.hpp"

namespace ibl {

/// An output whose work on the device is over.
struct DevelopedOutput {
    std::filesystem::path file;
    std::optional<DisplayImage> for_screens;      ///< for a PNG or a JPEG
    ColorSpace color_space = ColorSpace::rec709;  ///< for the others
};

/// Every picture becomes a file here: it is developed, and then written.
class ImageWriter {
public:
    /// Gives the stops of an automatic exposure, and is asked only for one.
    using Meter = std::function<double()>;

    /// Reads the backplate and the OpenColorIO config. Throws InputError.
    ImageWriter(Engine& engine, const SaveOptions& options, const WarningSink& warn);

    /// The files that it has read.
    std::vector<std::filesystem::path> inputs() const;

    /// Changes with the content of the backplate and of the OpenColorIO config.
    std::string inputs_hash() const;

    const std::optional<OcioView>& view() const { return view_; }

    /// The film's exposure and curve, unless the options give others. With no `meter`, `image` itself is metered.
    DisplaySettings settings_for(const Image& image, const Film& film, const Meter& meter = {}) const;

    /// Only PNG and JPEG are exposed and tone-mapped, and only they start the device.
    DevelopedOutput develop(const std::filesystem::path& file, const Image& image, const Film& film,
                            const Meter& meter = {}) const;

    /// Any thread may call it.
    void write(const DevelopedOutput& output, const Image& image) const;

    void save(const std::filesystem::path& file, const Image& image, const Film& film, const Meter& meter = {}) const {
        write(develop(file, image, film, meter), image);
    }

private:
    Engine& engine_;
    SaveOptions options_;
    WarningSink warn_;
    std::optional<Tonemap> tonemap_;
    std::optional<WhiteBalance> white_balance_;
    std::optional<Image> backplate_;
    std::optional<OcioView> view_;
    std::optional<ColorSpace> color_space_;
};

/// A job's backplate hides its map. Where no output is for screens, it is dropped with a warning.
JobOptions with_backplate_settled(JobOptions options, bool writes_for_screens, const WarningSink& warn);

/// A look's clean finish: the denoiser where that can serve, and otherwise more samples.
JobOptions with_look_finished(JobOptions options, Engine& engine);

}  // namespace ibl
