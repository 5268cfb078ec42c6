#pragma once

#include <string>
#include <string_view>

// Any bytes made fit for a JSON, XML or HTML document.
namespace ibl {

/// Puts U+FFFD for each byte that is not part of a well-formed character. File names need not be UTF-8.
std::string valid_utf8(std::string_view bytes);

/// Text for an element or a quoted attribute of XML or HTML. What XML cannot hold at all becomes U+FFFD.
std::string escape_markup(std::string_view bytes);

std::string base64(std::string_view bytes);

}  // namespace ibl
