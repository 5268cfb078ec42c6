#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "ibl/array.hpp"
#include "ibl/observer.hpp"
#include "loader/json_tree.hpp"

namespace ibl::loader {

/// A scene file while it is being read: its tree, where each value comes from, and the faults found so far.
///
/// A place is a byte offset in the text. Each override has one place after the text's end, so that sorting by place
/// lists the file's faults in order and then those of the command line.
class Document {
public:
    struct Origin {
        std::string name;
        std::filesystem::path folder;
        std::size_t targets = 0;  ///< how many values the override set
        std::size_t misfits = 0;  ///< how many of them turned out to be in a type that has no such key
    };

    /// Throws InputError unless `bytes` are JSON.
    Document(std::string bytes, std::filesystem::path file, WarningSink warn, Arrays arrays = {});

    JsonTree& tree() { return tree_; }
    Node& root() { return root_; }
    const std::filesystem::path& file() const { return file_; }

    const std::string& text() const { return text_; }
    const Arrays& arrays() const { return arrays_; }

    /// A new place, for the values of an override.
    std::uint32_t add_origin(std::string name, std::filesystem::path folder = {});
    /// Null for a place in the file.
    Origin* origin(std::uint32_t place);

    /// Notes a fault and goes on. One that is already listed for this place, under any key path, is left out.
    void fail(std::uint32_t place, std::string key_path, std::string cause);
    /// False if the fault would only be counted, so that its wording is not worth any work.
    bool would_list(std::uint32_t place) const;
    /// How often `fail` was called.
    std::size_t failures() const { return failures_; }
    void throw_if_failed() const;

    void warn(std::uint32_t place, std::string key_path, std::string cause) const;
    /// For warnings about other files.
    const WarningSink& warning_sink() const { return warn_; }

    /// Notes that an object names this entry of `materials`, or did before an override gave it a copy.
    void note_material_named(std::string_view name) {
        if (!is_material_named(name)) named_materials_.emplace(name);
    }
    bool is_material_named(std::string_view name) const { return named_materials_.contains(name); }

    /// What printing the scene needs to know of how it was read.
    struct Notes {
        bool are_kept = false;
        std::map<const Node*, std::filesystem::path> files;
        std::set<const Node*> passed_over;             ///< members that a printed scene must not have
        std::map<const Node*, glm::dvec2> directions;  ///< that it has in place of highlights
    };
    void keep_notes() { notes_.are_kept = true; }
    const Notes& notes() const { return notes_; }
    void note_file(const Node& name, const std::filesystem::path& file) {
        if (notes_.are_kept) notes_.files.emplace(&name, file);
    }
    void note_direction(const Node* highlight, const glm::dvec2& direction) {
        if (notes_.are_kept) notes_.directions.emplace(highlight, direction);
    }
    void note_passed_over(const Node* member) {
        if (notes_.are_kept) notes_.passed_over.insert(member);
    }

private:
    struct Fault {
        std::uint32_t place = 0;
        std::string key_path;
        std::string cause;
    };
    struct Cursor {
        std::size_t offset = 0;
        std::size_t line = 1;
        std::size_t column = 1;
    };

    /// Moves `cursor` forward to the fault, so that a list of faults takes one pass over the text.
    std::string describe(const Fault& fault, Cursor& cursor) const;

    std::filesystem::path file_;
    std::string text_;
    WarningSink warn_;
    Arrays arrays_;
    JsonTree tree_;
    Node root_;
    std::vector<Origin> origins_;
    Notes notes_;
    std::set<std::string, std::less<>> named_materials_;
    std::vector<Fault> listed_;  ///< the first ones, by place
    std::size_t unlisted_ = 0;
    std::size_t failures_ = 0;
};

}  // namespace ibl::loader
