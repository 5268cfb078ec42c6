#pragma once

#include <string_view>

namespace ibl {

std::string_view version();

}  // namespace ibl
