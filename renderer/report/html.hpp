#pragma once

#include <string_view>

#include "core/files.hpp"
#include "ibl/batch.hpp"

// The pieces of the HTML page, in their order.
namespace ibl {

void write_header(AtomicFile& page, const BatchReport& report);
void write_heading(AtomicFile& page, std::string_view heading);
void write_card(AtomicFile& page, const JobResult& job);
void write_footer(AtomicFile& page);

}  // namespace ibl
