#pragma once

#include <map>
#include <string>
#include <vector>

#include "job/view/json.hpp"
#include "job/view/map_choices.hpp"

namespace ibl::view {

/// All that a page asks to see. Each of its requests replaces the last, so nothing piles up.
struct Wish {
    std::int64_t number = 0;  ///< the page's own
    std::vector<Override> edits;
    std::map<std::string, double> gains;  ///< of light groups
    std::string layer = "picture";
    bool denoises = true;
    bool is_moving = false;
    glm::ivec2 room{960, 540};  ///< for the picture, in pixels
    Json echo = {{"edits", Json::array()},
                 {"gains", Json::object()}};  ///< its edits and gains as they came, for a page that opens later
};

/// An edit may set only numbers and a few words, so it can name no file. Throws InputError, or the JSON library's
/// errors.
Wish read_wish(const Json& request, const MapChoices& maps);

/// Whether two wishes differ at most in how their picture is developed.
bool trace_alike(const Wish& one, const Wish& other);

}  // namespace ibl::view
