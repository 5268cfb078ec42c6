#include "report/sheet.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "core/wording.hpp"
#include "drawing/lettering.hpp"
#include "ibl/error.hpp"
#include "report/batch_report.hpp"

namespace ibl {
namespace {

constexpr std::size_t most_cells = 2500;
constexpr std::size_t most_columns = 50;
constexpr int longest_sheet_side = 8192;
constexpr int narrowest_cell = 112;  // a label must fit
constexpr int cell_gap = 8;
constexpr Paint sheet_paper{38, 38, 40};
constexpr Paint sheet_ink{230, 230, 230};

void paste(DisplayImage& canvas, glm::ivec2 top_left, const DisplayImage& picture) {
    auto pixel = picture.rgba.begin();
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x, pixel += 4)
            blend(canvas, top_left + glm::ivec2(x, y), Paint(pixel[0], pixel[1], pixel[2]),
                  static_cast<float>(pixel[3]) / 255);
    }
}

}  // namespace

Sheet::Sheet(std::vector<std::vector<std::string>> labels) : labels_(std::move(labels)), cells_(labels_.size()) {
    if (cells_.size() > most_cells)
        throw InputError(
            fmt::format("--sheet: a sheet holds at most {} jobs, and this batch has {}", most_cells, cells_.size()));
    for (std::size_t axis = 0; !labels_.empty() && axis < labels_.front().size(); ++axis) {
        std::set<std::string_view> values;
        for (const auto& own : labels_) values.insert(own[axis]);
        if (values.size() == 1) continue;
        shown_.push_back(axis);
        columns_ = values.size();
    }
    // A single row that is long, or too many rows, are better folded.
    if ((shown_.size() == 1 && columns_ > 8) || columns_ > most_columns || cells_.size() > columns_ * most_columns)
        columns_ = static_cast<std::size_t>(std::ceil(std::sqrt(cells_.size())));
    if (shown_.empty()) shown_.push_back(0);
}

void Sheet::set(std::size_t place, const DisplayImage& picture) {
    const auto rows = static_cast<int>((cells_.size() + columns_ - 1) / columns_);
    const int extent = std::max(picture.width * static_cast<int>(columns_), picture.height * rows);
    cells_[place] = shrunk(picture, (extent + longest_sheet_side - 1) / longest_sheet_side);
}

DisplayImage Sheet::draw(const WarningSink& warn) const {
    glm::ivec2 room(narrowest_cell, 24);
    for (const DisplayImage& cell : cells_) room = glm::max(room, {cell.width, cell.height});
    const Lettering lettering(std::clamp(room.x / 16, 12, 32));
    const glm::ivec2 step =
        room + cell_gap + glm::ivec2(0, static_cast<int>(shown_.size()) * lettering.line_height() + cell_gap / 2);
    const glm::ivec2 size = step * glm::ivec2(columns_, (cells_.size() + columns_ - 1) / columns_) + cell_gap;
    DisplayImage sheet{
        .width = size.x, .height = size.y, .rgba = BulkVector<std::uint8_t>(std::size_t{4} * size.x * size.y)};
    fill(sheet, {0, 0}, size, sheet_paper);

    std::string unreadable;
    for (std::size_t place = 0; place < cells_.size(); ++place) {
        const DisplayImage& cell = cells_[place];
        glm::ivec2 corner = step * glm::ivec2(place % columns_, place / columns_) + cell_gap;
        paste(sheet, corner + (room - glm::ivec2(cell.width, cell.height)) / 2, cell);
        if (cell.rgba.empty())
            lettering.write(sheet, corner + glm::ivec2(0, (room.y - lettering.line_height()) / 2), room.x, "failed",
                            {255, 110, 100});
        sheet.is_srgb &= cell.is_srgb;
        corner.y += room.y + cell_gap / 2;
        for (const std::size_t axis : shown_) {
            if (!lettering.write(sheet, corner, room.x, labels_[place][axis], sheet_ink))
                unreadable = labels_[place][axis];
            corner.y += lettering.line_height();
        }
    }
    if (!unreadable.empty())
        warn(fmt::format("--sheet: no font here has all the letters of {}; install one, such as Noto",
                         in_quotes(unreadable)));
    return sheet;
}

}  // namespace ibl
