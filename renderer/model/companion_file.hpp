#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/file_lookup.hpp"
#include "model/companion_places.hpp"
#include "model/model.hpp"

namespace ibl {

/// Finds the files that one model names, and remembers what was asked for, found or not. Every reader gets its other
/// files from here.
class CompanionFiles {
public:
    /// Throws InputError if one of the allowed folders is none.
    CompanionFiles(const std::filesystem::path& model, ModelOptions options);

    /// What a file in `folder` means by `name`.
    const Companion& find(const std::filesystem::path& folder, const std::string& name, CompanionKind kind);

    /// The bytes of a file that was found. Throws InputError.
    std::string read(const std::filesystem::path& file) const { return read_model_file(file, options_); }

    /// To be called with the texels of all of the model's images, before any is decoded. Throws InputError.
    void claim_texels(std::int64_t texels) const;

    /// Gives the model its `files` and its `lookups`.
    void record_in(Model& model) const;

private:
    struct Request {
        std::filesystem::path folder;
        std::string name;
        CompanionKind kind;

        bool operator<(const Request& other) const {
            return std::tie(name, kind, folder) < std::tie(other.name, other.kind, other.folder);
        }
    };

    Companion find_in_archive(const std::filesystem::path& folder, const std::string& name) const;

    std::filesystem::path model_;
    ModelOptions options_;
    CompanionPlaces places_;
    std::map<Request, Companion> answers_;
    std::vector<Request> requests_;  ///< in order
    std::vector<std::filesystem::path> found_;
    std::vector<FileStamp> stamps_;
};

}  // namespace ibl
