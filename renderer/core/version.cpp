#include "core/version.hpp"

namespace ibl {

std::string_view version() { return IBL_VERSION; }

}  // namespace ibl
