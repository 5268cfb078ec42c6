#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace ibl::view {

using Json = nlohmann::json;

/// Names from files need not be UTF-8.
inline std::string text_of(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

template <class Vector>
Json list_of(const Vector& vector) {
    Json list = Json::array();
    for (int i = 0; i < Vector::length(); ++i) list.push_back(vector[i]);
    return list;
}

}  // namespace ibl::view
