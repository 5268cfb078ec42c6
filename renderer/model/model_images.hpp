#pragma once

#include <map>
#include <memory>

#include "model/companion_file.hpp"

namespace ibl {

/// The images that an OBJ or a PLY names, each added to the model once. A reader asks for them all twice: until
/// `start_decoding`, only their headers are read and it gets stand-ins.
class ModelImages {
public:
    ModelImages(Model& model, const CompanionFiles& files, const WarningSink& warn)
        : model_(model), files_(files), warn_(warn) {}

    Model& model() { return model_; }

    /// Throws InputError.
    std::shared_ptr<const TextureImage> image(const Companion& found);

    bool is_decoding() const { return is_decoding_; }
    /// Throws InputError if they have too many texels.
    void start_decoding();

private:
    std::shared_ptr<const TextureImage> image_of_file(const std::filesystem::path& file);

    Model& model_;
    const CompanionFiles& files_;
    const WarningSink& warn_;
    bool is_decoding_ = false;
    std::int64_t texels_ = 0;
    std::map<std::filesystem::path, std::shared_ptr<const TextureImage>> images_;
};

}  // namespace ibl
