#pragma once

#include <cstdint>
#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ibl/options.hpp"
#include "job/map_loading.hpp"
#include "post/denoiser.hpp"
#include "render/passes.hpp"
#include "render/stage.hpp"

namespace ibl {

/// All that decides what a loaded map holds, short of reading it.
struct MapKey {
    std::filesystem::path file;
    std::uintmax_t bytes = 0;
    std::filesystem::file_time_type modified;
    MapShape shape = MapShape::automatic;
    std::uint64_t array = 0;  ///< its serial
    Color color{0};           ///< if there is neither
    Preset preset = Preset::uniform;
    std::optional<int> lanes;
    std::optional<MapTexture> texture;

    bool operator==(const MapKey&) const = default;
};

/// A map on its way from the disk.
struct MapReading {
    MapKey key;
    std::future<MapFile> file;
    Environment environment;
};

/// The last render, which the next may go on with.
struct KeptRender {
    std::uint64_t serial = 0;  ///< see Shot
    std::optional<PathTracer> tracer;
    KeptFilm film;
    std::string mended;
};

/// One device and what stays on it between jobs, for one thread at a time.
class Engine {
public:
    /// See `choose_devices` for `device_spec`; an empty one gives way to IBL_DEVICE.
    explicit Engine(std::string_view device_spec = {});

    /// This one, and one for each further device that the spec names. Only renders and batches use those.
    std::vector<Engine*> team();
    const std::string& device_spec() const { return device_spec_; }

    /// Each starts when it is first asked for.
    Device& device();
    Stage& stage();
    const Denoiser& denoiser();
    bool has_denoiser();

    /// An empty one, unless the last had this serial, which is not 0. Only then may the stage be left as it is.
    KeptRender& kept_render(std::uint64_t serial);
    void drop_kept_render() { kept_.reset(); }

    /// Throws InputError for options that no render could have, before any work is spent on them.
    void check(const RenderOptions& options);

    /// The resident map, which is read only if the last one was another. It lasts until the next one is taken.
    LoadedMap& map_for(const Environment& environment, const RenderOptions& options, const WarningSink& warn);

    /// `map_for` in two steps, between which another thread decodes the file. The first needs no device.
    MapReading start_reading_map(const Environment& environment, const RenderOptions& options,
                                 const WarningSink& warn) const;
    LoadedMap& take_map(MapReading reading, const WarningSink& warn);

private:
    bool holds(const MapKey& key) const { return map_ && key == map_key_; }

    std::string device_spec_;
    std::vector<std::unique_ptr<Engine>> others_;
    std::optional<Device> device_;
    std::optional<Denoiser> denoiser_;
    MapKey map_key_;
    std::optional<LoadedMap> map_;
    std::optional<LoadedMap> map_with_panels_;
    std::optional<Stage> stage_;
    std::optional<KeptRender> kept_;  ///< it refers to all of those
};

}  // namespace ibl
