#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "ibl/observer.hpp"
#include "ibl/picture.hpp"
#include "render/stage.hpp"
#include "shared/film.h"

namespace ibl {

/// What each pixel sees first. It is traced apart from the picture, so asking for it changes no sample.
using FirstSurfaces = BulkVector<kernel::FirstSurface>;

/// One member of them all, as a layer holds it.
template <class Member>
BulkVector<float> values_of(const FirstSurfaces& surfaces, Member kernel::FirstSurface::*member) {
    constexpr std::size_t count = std::max<std::size_t>(std::extent_v<Member>, 1);
    BulkVector<float> values(count * surfaces.size());
    for (std::size_t i = 0; i < surfaces.size(); ++i)
        std::memcpy(&values[count * i], &(surfaces[i].*member), sizeof(Member));
    return values;
}

enum class SurfaceUse { layers, denoiser_guides };

/// Builds the kernel ahead of its use, so that this is not timed as rendering.
void build_first_surfaces(const Stage& stage);

/// `samples` are the picture's. Only the rows of `region` are written, and not all of those if the observer cancels.
FirstSurfaces trace_first_surfaces(const Stage& stage, unsigned samples, SurfaceUse use, const PixelRegion& region,
                                   const Observer& observer);

}  // namespace ibl
