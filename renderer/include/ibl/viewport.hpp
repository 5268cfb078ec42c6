#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/render.hpp"

namespace ibl {

struct ViewportOptions {
    std::filesystem::path scene;
    JobOptions job;
    std::vector<std::filesystem::path> outputs;  ///< which a full render may replace
    std::vector<std::filesystem::path> maps;     ///< files, or folders of them, to offer beside the presets
    std::vector<std::string> command;            ///< the words that render the scene as it is given, less the outputs
};

struct ViewportNews {
    std::uint64_t serial = 0;
    std::string state;  ///< JSON
    std::string png;    ///< empty unless the picture is new too
};

/// All of `ibl-render view` but its server and its page. Its requests and its state are private to that page, and
/// may change with any release.
class IBL_API Viewport {
public:
    /// Loads the scene, and throws InputError if it is faulty. The renderer must outlive it.
    Viewport(Renderer& renderer, ViewportOptions options, const WarningSink& warn = {});
    ~Viewport();
    Viewport(const Viewport&) = delete;
    Viewport& operator=(const Viewport&) = delete;

    /// Renders on this thread until the observer cancels.
    void run(const Observer& observer);

    /// Any thread may call these meanwhile. A request that is refused throws InputError.
    std::string ask(std::string_view request, std::string_view json);
    std::string thumbnail(std::size_t map);
    /// Waits for a state later than `after`, but not for longer than `seconds`.
    ViewportNews news(std::uint64_t after, double seconds);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ibl
