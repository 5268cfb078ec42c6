#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "job/json_list.hpp"

namespace ibl::view {

using Json = nlohmann::json;

/// Names from files need not be UTF-8.
inline std::string text_of(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace ibl::view
