#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "ibl/viewport.hpp"

namespace ibl::view {

/// Where a page may write: to the files that the command line named, and to new ones beside the scene.
class WritableFiles {
public:
    explicit WritableFiles(const ViewportOptions& options);

    /// Names that the page offers first.
    std::string name_for_scene() const;
    std::string name_for_picture() const;

    /// Throws InputError unless `name` is that of one such file, with no folder.
    std::filesystem::path called(const std::string& name) const;

    bool is_the_scene(const std::filesystem::path& file) const { return file == scene_; }

    /// It may be replaced from now on.
    void note_written(const std::filesystem::path& file) { replaceable_.insert(file); }

private:
    std::string unused_name(const std::string& ending) const;

    std::filesystem::path scene_;
    std::vector<std::filesystem::path> outputs_;
    std::set<std::filesystem::path> replaceable_;
};

/// Even a link to nothing does.
bool takes_up_its_name(const std::filesystem::path& file);

}  // namespace ibl::view
