#pragma once

#include <string>

#include "ibl/reports.hpp"
#include "image/provenance.hpp"
#include "job/engine.hpp"
#include "scene/scene_hash.hpp"

namespace ibl {

/// A scene under its map, ready to be traced. Both must outlive it.
struct Shot {
    /// Without its hash it cannot have a checkpoint.
    Shot(const Scene& of, LoadedMap& under, bool is_hashed = true);

    const Scene& scene;
    LoadedMap& map;
    SceneHashes hashes;
    std::optional<Provenance> golden;  ///< how the picture that it will be compared with was made
    bool is_draft = false;             ///< a better picture will replace it at once
    bool is_alone = false;             ///< no other scene will follow it
    std::optional<unsigned> samples;   ///< in place of all of the scene's, for a picture on the way to those
    std::uint64_t serial = 0;       ///< unless it is 0, it goes on with the film of the last shot, if that had the same
    bool reports_light_cut = true;  ///< see RenderFacts
};

struct Rendered {
    Image image;
    RenderFacts facts;
    bool interrupted = false;      ///< some pixels then have more than `facts.samples`
    std::string checkpoint_fault;  ///< why the checkpoint is behind the picture, if it is
    std::string denoiser_fault;    ///< why the picture is left noisy, if it is
};

/// Linear pixels that say how they were made. `options` have passed Engine::check.
Rendered render_shot(Engine& engine, const Shot& asked, const RenderOptions& options, const Observer& observer);

}  // namespace ibl
