#pragma once

// The whole public interface of the library. docs/library.md is its manual.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/bake.hpp"
#include "ibl/batch.hpp"
#include "ibl/compare.hpp"
#include "ibl/compute.hpp"
#include "ibl/devices.hpp"
#include "ibl/diagnosis.hpp"
#include "ibl/error.hpp"
#include "ibl/folders.hpp"
#include "ibl/model.hpp"
#include "ibl/observer.hpp"
#include "ibl/options.hpp"
#include "ibl/picture.hpp"
#include "ibl/reports.hpp"
#include "ibl/scene.hpp"

namespace ibl {

/// Such as `1.0.0`.
IBL_API std::string_view library_version();

/// The picture that one render of all the parts' samples would give. Throws InputError for parts that overlap or do
/// not belong together, and warns of missing samples. Needs no device.
IBL_API Picture merge(const std::vector<std::filesystem::path>& parts, const WarningSink& warn = {});

/// Writes a scene's map with its panels, rotation and intensity, by latitude and longitude. Needs no device.
IBL_API void save_map(const std::filesystem::path& scene, const std::filesystem::path& output,
                      const JobOptions& options = {}, const WarningSink& warn = {});

/// Writes a scene's objects, materials, lights and camera as a .glb. Needs no device.
IBL_API void export_scene(const std::filesystem::path& scene, const std::filesystem::path& output,
                          const JobOptions& options = {}, const WarningSink& warn = {});

/// One OpenCL device, with the kernels built for it and the last map, for one thread at a time. If the device fails, a
/// call throws DeviceError. Bad input throws InputError.
class IBL_API Renderer {
public:
    /// `device` is what `--device` takes. Empty means IBL_DEVICE, or else the strongest GPU, or else the CPU.
    /// With `all` or a list, the devices share each render and batch, and call its observer one thread at a time.
    explicit Renderer(std::string_view device = {});

    /// The same, but the driver is started by the first call that needs it, once that call's input has been checked.
    static Renderer on_demand(std::string_view device = {});

    ~Renderer();
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;

    std::string device_name() const;

    /// The observer is called on this thread. If it cancels, the picture has the samples so far. Throws InputError if
    /// the scene's map cannot be read.
    Picture render(const LoadedScene& scene, const Observer& observer = {}, const LayerChoice& layers = {});

    /// The same with every option.
    Picture render_with(const LoadedScene& scene, const RenderOptions& options, const Observer& observer = {});

    /// The picture with the first `samples` of the scene's. If this renderer's last render was such a call for the same
    /// scene, even a cancelled one, only the samples that it lacked are traced. The bits are those of one render.
    Picture refine(const LoadedScene& scene, unsigned samples, const RenderOptions& options = {},
                   const Observer& observer = {});

    /// Whole or not at all, in the format of the extension. PNG and JPEG get the exposure and the tone curve of the
    /// picture's scene, or else the defaults. Throws InputError.
    void save(const Picture& picture, const std::filesystem::path& file, const WarningSink& warn = {});

    /// The same with every option.
    void save_with(const Picture& picture, const std::filesystem::path& file, const SaveOptions& options,
                   const WarningSink& warn = {});

    PictureFacts inspect(const Picture& picture);

    // The program's commands. They check their outputs before they work, and never write over an input. Warnings may
    // come from other threads.

    /// With no outputs, it writes the scene's name with `.exr` in the current folder. If the observer cancels, the
    /// samples so far go to a `.partial.exr`, and it throws Interrupted.
    RenderReport render_to_files(const std::filesystem::path& scene, const std::vector<std::filesystem::path>& outputs,
                                 const JobOptions& options = {}, const Observer& observer = {});

    /// Renders to the outputs, coarsely at first, and again whenever the scene or a file that it names changes. It
    /// returns only by throwing: Interrupted once the observer cancels.
    [[noreturn]] void watch(const std::filesystem::path& scene, const std::vector<std::filesystem::path>& outputs,
                            const JobOptions& options, const Observer& observer, const WatchEvents& events = {});

    /// A job's failure is in its result; what is wrong with the batch as a whole throws before any job starts.
    BatchReport batch(const BatchOptions& options, const Observer& observer = {}, const JobSink& on_result = {});

    /// Searches for what an engine's screenshot of a scene does differently.
    Diagnosis diagnose(const std::filesystem::path& screenshot, const std::filesystem::path& scene,
                       const DiagnoseOptions& options = {}, const Observer& observer = {});

    /// Prefilters maps for a real-time engine. A map's files appear together, once all are whole. A bad map throws
    /// after the others are done.
    BakeReport bake(const BakeOptions& options, const Observer& observer = {});

    /// Only PNG and JPEG need the device.
    MergeReport merge_to_files(const std::vector<std::filesystem::path>& parts,
                               const std::vector<std::filesystem::path>& outputs, const SaveOptions& options = {},
                               const WarningSink& warn = {});

    /// Mixes the light groups of a render anew, and returns their names. Only PNG and JPEG need the device.
    std::vector<std::string> relight(const std::filesystem::path& render, const std::vector<LightGain>& gains,
                                     const std::vector<std::filesystem::path>& outputs, const SaveOptions& options = {},
                                     const WarningSink& warn = {});

    /// Saves the picture in a checkpoint of a film of this size, even one that can no longer be resumed.
    MergeReport checkpoint_to_files(const std::filesystem::path& checkpoint, int width, int height,
                                    const std::vector<std::filesystem::path>& outputs, const SaveOptions& options = {},
                                    const WarningSink& warn = {});

    /// `preview` is a PNG or a JPEG in false colour. `warn` hears all of the result's warnings too.
    PictureFacts inspect_file(const std::filesystem::path& file,
                              const std::optional<std::filesystem::path>& preview = {}, const WarningSink& warn = {});

    /// Renders a ball of each of `material_presets` into one labelled PNG or JPEG.
    void material_sheet(const std::filesystem::path& file, const Observer& observer = {});

    /// Builds all that any scene can need, so that no small job waits for a compiler.
    void warm(const Observer& observer = {});

    /// Puts the device to checks whose results are known.
    std::vector<SelftestResult> selftest(const SelftestSink& on_result = {}, const WarningSink& warn = {});

    /// C = A B. When k equals n, `c` may be `a`. Throws Error if a span is too short.
    void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, MatmulShape shape);

    /// The minimum, the maximum and the sum of `count` elements. Throws Error if a span is too short.
    Reduction reduce(const Expression& expression, std::size_t count, std::span<const float> a,
                     std::span<const float> c = {});

private:
    friend class Viewport;
    struct State;
    Renderer(std::string_view device, bool starts_now);
    std::unique_ptr<State> state_;
};

}  // namespace ibl
