#pragma once

#include <filesystem>
#include <optional>

#include "ibl/batch.hpp"
#include "image/image.hpp"

namespace ibl {

/// At full size. A job may lack any of them.
struct ShownPictures {
    std::optional<DisplayImage> render;
    std::optional<DisplayImage> golden;
    std::optional<DisplayImage> difference;
};

/// A data window's pixels in their whole picture, which is transparent elsewhere, so that a job's pictures line up.
DisplayImage shown_in_place(DisplayImage part, const Placement& place);

/// Writes what the HTML page needs of them to files whose names begin with `stem`: a preview of each and, where
/// `comparison` reports a region, the exact pixels there.
JobPictures keep_pictures(const ShownPictures& shown, const std::optional<Comparison>& comparison,
                          const std::filesystem::path& stem);

}  // namespace ibl
