#pragma once

#include <string>

namespace ibl::test {

/// The members of each section of a scene file, as JSON without the brackets around them.
struct SceneText {
    std::string camera;
    std::string film = R"("width": 8, "height": 8)";
    std::string render;
    std::string environment = R"("color": 1)";
    std::string objects;

    operator std::string() const {
        return R"({"camera": {)" + camera + R"(}, "film": {)" + film + R"(}, "render": {)" + render +
               R"(}, "environment": {)" + environment + R"(}, "objects": [)" + objects + "]}";
    }
};

}  // namespace ibl::test
