#pragma once

#include "model/model.hpp"
#include "model/obj/parser.hpp"

namespace ibl {

/// Adds each of the survey's materials, in order, with the images and files that they need.
void add_obj_materials(Model& model, const ObjSurvey& survey, const std::filesystem::path& file,
                       const WarningSink& warn, const ModelOptions& options);

}  // namespace ibl
