#pragma once

#include <string>
#include <string_view>

// Any bytes made fit for an XML or HTML document.
namespace ibl {

/// Text for an element or a quoted attribute of XML or HTML. What XML cannot hold at all becomes U+FFFD.
std::string escape_markup(std::string_view bytes);

std::string base64(std::string_view bytes);

}  // namespace ibl
