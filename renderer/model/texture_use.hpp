#pragma once

#include "model/model.hpp"

// A file's texels are kept as they are stored, since what they mean depends on the parameter that takes them.
namespace ibl {

/// A colour space that a scene or a model gives wins over the file's own, and glTF always gives one.
enum class ProfileUse { followed, ignored };

/// `texture` with the image that the parameter needs: colours in Rec. 709, or normals with all three coordinates. For
/// most files, and for every other kind of parameter, that is the image that it has.
Texture used_as(Parameter parameter, Texture texture, ProfileUse profile);

/// Likewise, and a new image joins the model's.
Texture used_as(Parameter parameter, Texture texture, ProfileUse profile, Model& model);

}  // namespace ibl
