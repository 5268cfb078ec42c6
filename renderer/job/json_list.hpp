#pragma once

#include <nlohmann/json.hpp>

namespace ibl {

/// The components of one of GLM's vectors.
template <class Vector>
nlohmann::json list_of(const Vector& vector) {
    nlohmann::json list = nlohmann::json::array();
    for (int i = 0; i < Vector::length(); ++i) list.push_back(vector[i]);
    return list;
}

}  // namespace ibl
