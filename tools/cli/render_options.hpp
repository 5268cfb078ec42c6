#pragma once

#include "cli/option_table.hpp"
#include "ibl/render.hpp"

namespace ibl::cli {

Option device_option();
Option tonemap_option();
Option white_balance_option();
Option allow_files_option();
Option color_space_option();

/// On the device that --device names. No driver is started yet.
Renderer renderer_for(const Arguments& arguments);

/// How a picture is stored, as far as no scene has a say. `job_table` has these too.
OptionTable<SaveOptions> encoding_table();

/// How a picture that has no scene is saved.
OptionTable<SaveOptions> saving_table();

/// The options of every command that renders.
OptionTable<JobOptions> job_table();

}  // namespace ibl::cli
