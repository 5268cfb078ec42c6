#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include <ibl/render.hpp>

namespace library_test {

namespace fs = std::filesystem;

class Folder {
public:
    Folder() { fs::create_directories(path_); }
    ~Folder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    fs::path operator/(const fs::path& name) const { return path_ / name; }

private:
    fs::path path_ = fs::temp_directory_path() / ("ibl-library-" + std::to_string(std::random_device()()));
};

/// A ball that fills the picture. Under a white sky a diffuse one shows exactly its colour.
inline ibl::SceneBuilder close_ball(std::string_view material = R"({"type": "diffuse", "color": [0.5, 0.25, 0.125]})") {
    ibl::SceneBuilder builder;
    builder.add_sphere({7, 0, 0}, 2, material).look({7, 0, 3}, {7, 0, 0}).set("film", R"({"width": 8, "height": 6})");
    return builder;
}

inline bool is_everywhere(const ibl::Picture& picture, const std::array<float, 3>& color) {
    std::size_t i = 0;
    return !picture.rgb().empty() &&
           std::ranges::all_of(picture.rgb(), [&](float value) { return std::abs(value - color.at(i++ % 3)) < 1e-5F; });
}

template <class Action>
std::string input_error_of(const Action& action) {
    try {
        action();
    } catch (const ibl::InputError& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace library_test
