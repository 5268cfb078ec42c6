#pragma once

#include <atomic>
#include <set>

#include "job/output/image_writer.hpp"
#include "job/view/board.hpp"
#include "job/view/edited_scene.hpp"
#include "job/view/inbox.hpp"
#include "job/view/refiner.hpp"
#include "job/view/writable_files.hpp"
#include "job/watch/watched_files.hpp"

namespace ibl::view {

/// See Viewport. One thread loads, renders and saves. The others only hand it wishes and tasks, and read its board.
class Session {
public:
    Session(Engine& engine, ViewportOptions options, const WarningSink& warn);

    void run(const Observer& observer);

    std::string ask(std::string_view request, std::string_view json);
    Board& board() { return board_; }
    const MapChoices& maps() const { return maps_; }

private:
    // session.cpp: the loop.
    void take_turn(const Observer& observer);
    void grant(Wish wish, bool has_new_files);
    void make_picture(const Observer& observer);
    void post_picture();
    void post_description();
    void note_warning(const std::string& warning);

    // requests.cpp: what the page asks for besides.
    Json answer(std::string_view request, const Json& body);
    Json pick(const Json& body);
    Json material(const Json& body);
    Json pixel(const Json& body);
    Json save(const Json& body);
    Json start_render(const Json& body);
    void render_to_file(const std::filesystem::path& file, const Observer& observer);
    void require_sound_scene() const;
    bool denoises() const;

    Engine& engine_;
    ViewportOptions options_;
    std::set<std::string> warnings_;
    WatchedFiles watched_;
    EditedScene edited_;
    MapChoices maps_;
    ImageWriter writer_;
    WritableFiles writable_;
    Refiner refiner_;
    Wish wish_;
    Wish traced_wish_;   ///< the last that restarted the refiner
    std::string fault_;  ///< why the scene is not as the wish and the files say
    std::optional<std::filesystem::path> file_to_render_;

    Inbox inbox_;
    Board board_;
    std::atomic<bool> is_rendering_file_ = false;
    std::atomic<bool> cancels_file_ = false;
    /// The latest picture and how it is shown, which any thread may read.
    std::mutex shown_mutex_;
    std::shared_ptr<const Refiner::Picture> picture_;
    Wish shown_wish_;
};

}  // namespace ibl::view
