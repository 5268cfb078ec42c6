#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "ibl/options.hpp"
#include "scene/scene.hpp"

namespace ibl::view {

/// The maps that a page may choose among, which it knows only by their numbers. It never changes.
class MapChoices {
public:
    /// The scene's own if that is a file, the presets, and those that were `named`. Throws InputError.
    MapChoices(const Environment& own, std::span<const std::filesystem::path> named);

    std::vector<std::string> names() const;

    /// -1 if it is none of them.
    int number_of(const Environment& environment) const;

    /// These throw InputError if there is no such map.
    Override choosing(std::size_t number) const;
    std::string thumbnail(std::size_t number) const;

private:
    const Environment& at(std::size_t number) const;

    std::vector<Environment> maps_;
};

}  // namespace ibl::view
