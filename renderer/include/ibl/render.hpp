#pragma once

// The whole public interface of the library. docs/library.md is its manual.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ibl/compare.hpp"
#include "ibl/compute.hpp"
#include "ibl/error.hpp"
#include "ibl/observer.hpp"
#include "ibl/picture.hpp"
#include "ibl/scene.hpp"

namespace ibl {

/// Such as `1.0.0`.
IBL_API std::string_view library_version();

/// One OpenCL device and the kernels built for it, for one thread at a time. If it fails, a call throws DeviceError.
class IBL_API Renderer {
public:
    /// `device` is what `--device` takes. Empty means IBL_DEVICE, or else the strongest GPU, or else the CPU.
    explicit Renderer(std::string_view device = {});
    ~Renderer();
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;

    std::string device_name() const;

    /// The observer is called on this thread. If it cancels, the picture has the samples so far. Throws InputError if
    /// the scene's map cannot be read.
    Picture render(const LoadedScene& scene, const Observer& observer = {}, const LayerChoice& layers = {});

    /// Whole or not at all, in the format of the extension. PNG and JPEG get the exposure and the tone curve of the
    /// picture's scene, or else the defaults. Throws InputError.
    void save(const Picture& picture, const std::filesystem::path& file, const WarningSink& warn = {});

    /// C = A B. When k equals n, `c` may be `a`. Throws Error if a span is too short.
    void multiply(std::span<const float> a, std::span<const float> b, std::span<float> c, MatmulShape shape);

    /// The minimum, the maximum and the sum of `count` elements. Throws Error if a span is too short.
    Reduction reduce(const Expression& expression, std::size_t count, std::span<const float> a,
                     std::span<const float> c = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ibl
