#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "job/render_job.hpp"

namespace ibl::cli {

Option device_option();

/// From --device, or else IBL_DEVICE.
std::string device_spec(const Arguments& arguments);

/// `own` and then the options of every command that renders.
std::vector<Option> with_render_options(std::vector<Option> own);

/// `writes_for_screens`: an output is a PNG or a JPEG.
RenderOptions read_render_options(const Arguments& arguments, bool writes_for_screens, Console& console);

}  // namespace ibl::cli
