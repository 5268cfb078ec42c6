#pragma once

#include <string>
#include <vector>

#include "ibl/observer.hpp"
#include "image/image.hpp"

namespace ibl {

/// The pictures of a batch as one labelled grid. It keeps them only as large as they will be shown.
class Sheet {
public:
    /// For each cell in reading order, a label for each of the things that a batch can vary. A row holds the values of
    /// the last that does vary. Throws InputError if there are too many cells.
    explicit Sheet(std::vector<std::vector<std::string>> labels);

    void set(std::size_t place, const DisplayImage& picture);

    /// A cell without a picture says that it failed.
    DisplayImage draw(const WarningSink& warn) const;

private:
    std::vector<std::vector<std::string>> labels_;
    std::vector<std::size_t> shown_;  ///< which of each cell's labels
    std::size_t columns_ = 1;
    std::vector<DisplayImage> cells_;
};

}  // namespace ibl
