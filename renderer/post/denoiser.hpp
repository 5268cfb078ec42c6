#pragma once

#include <functional>
#include <memory>

#include "core/bulk_vector.hpp"
#include "image/image.hpp"

namespace ibl {

/// Intel Open Image Denoise 2, on the CPU. The library is optional, so it is loaded only when a Denoiser is made:
/// from IBL_OIDN_LIBRARY if that is set, else from `oidn/lib` beside the program, else from the system.
class Denoiser {
public:
    /// Throws InputError, with advice on how to get the library.
    Denoiser();
    ~Denoiser();
    Denoiser(const Denoiser&) = delete;
    Denoiser& operator=(const Denoiser&) = delete;

    struct Guides {
        const BulkVector<float>& albedo;  ///< both have three values a pixel, and may be a little noisy
        const BulkVector<float>& normal;
        std::function<bool()> cancelled = [] { return false; };  ///< once it is true, the picture is left half done
    };

    /// Filters the colour in place, and leaves alpha and empty pixels as they are. Throws DeviceError.
    void denoise(Image& image, const Guides& guides) const;

    /// The same for the alpha. What is wholly clear or wholly covered stays so.
    void denoise_alpha(Image& image, const Guides& guides) const;

private:
    void filter(BulkVector<float>& rgb, bool is_radiance, const Image& size, const Guides& guides) const;

    struct Library;
    std::unique_ptr<const Library> library_;
};

}  // namespace ibl
