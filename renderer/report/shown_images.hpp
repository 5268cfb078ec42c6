#pragma once

#include <optional>

#include "ibl/compare.hpp"
#include "report/job_pictures.hpp"

namespace ibl {

/// Images from files as a page shows them, made without a device. A PNG or JPEG is as it is stored. Linear images share
/// one exposure: the one that was compared, or else the golden's automatic one.
void show_images(const std::optional<Image>& image, const std::optional<Image>& golden, const CompareOptions& options,
                 ShownPictures& shown);

}  // namespace ibl
