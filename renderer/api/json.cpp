#include <nlohmann/json.hpp>

#include "report/batch_report.hpp"

namespace ibl {
namespace {

/// A file's name need not be valid UTF-8.
std::string as_document(const nlohmann::ordered_json& json) {
    return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace

std::string json_of(const Comparison& comparison) { return as_document(to_json(comparison)); }
std::string json_of(const BatchReport& report) { return as_document(to_json(report)); }

}  // namespace ibl
