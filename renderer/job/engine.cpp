#include "job/engine.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/parallel.hpp"
#include "device/driver_care.hpp"
#include "ibl/error.hpp"
#include "model/array/array.hpp"

namespace ibl {
namespace {

MapKey key_of(const Environment& environment, const RenderOptions& options) {
    MapKey key{.preset = environment.preset, .lanes = options.lanes, .texture = options.texture};
    if (environment.array) {
        key.array = environment.array->serial;
        key.shape = environment.shape;
        return key;
    }
    if (environment.file.empty()) {
        key.color = environment.color;
        return key;
    }
    std::error_code left_to_the_reader;
    key.file = resolved(environment.file);
    key.shape = environment.shape;
    key.bytes = std::filesystem::file_size(key.file, left_to_the_reader);
    key.modified = std::filesystem::last_write_time(key.file, left_to_the_reader);
    return key;
}

}  // namespace

Engine::Engine(std::string_view device_spec)
    : device_spec_(device_spec.empty() ? default_device_spec() : std::string(device_spec)) {}

std::vector<Engine*> Engine::team() {
    if (!device_ && may_name_several(device_spec_)) {
        claim_drivers();
        const std::vector<std::size_t> chosen = choose_devices(list_devices(), device_spec_);
        device_spec_ = std::to_string(chosen.front());
        for (const std::size_t index : std::span(chosen).subspan(1))
            others_.push_back(std::make_unique<Engine>(std::to_string(index)));
    }
    std::vector<Engine*> members{this};
    for (const auto& other : others_) members.push_back(other.get());
    return members;
}

Device& Engine::device() {
    claim_drivers();
    if (!device_) team();
    return device_ ? *device_ : device_.emplace(device_spec_);
}

Stage& Engine::stage() { return stage_ ? *stage_ : stage_.emplace(device()); }

KeptRender& Engine::kept_render(std::uint64_t serial) {
    return kept_ && serial != 0 && kept_->serial == serial ? *kept_ : kept_.emplace();
}

const Denoiser& Engine::denoiser() { return denoiser_ ? *denoiser_ : denoiser_.emplace(); }

bool Engine::has_denoiser() try {
    denoiser();
    return true;
} catch (const InputError&) {
    return false;
}

void Engine::check(const RenderOptions& options) {
    const auto require = [](bool holds, const std::string& message) {
        if (!holds) throw InputError(message);
    };
    const SampleRange range = options.range.value_or(SampleRange{0, 1});
    require(range.first < range.end,
            fmt::format("--sample-range {}:{}: expected A:B with A below B, such as 0:32", range.first, range.end));
    require(!options.range || (!options.noise && !options.denoise),
            "--sample-range makes parts for `merge`, which needs raw, even samples: leave out --noise and --denoise");
    require(options.noise.value_or(1) > 0, "--noise: expected a number above 0");
    require(options.time_limit.value_or(1) > 0, "--time-limit: expected a number above 0");
    const int lanes = options.lanes.value_or(1);
    require(lanes == 1 || lanes == 8 || lanes == 16, fmt::format("--lanes {}: expected one of 1, 8, 16", lanes));
    if (options.denoise) denoiser();
}

LoadedMap& Engine::map_for(const Environment& environment, const RenderOptions& options, const WarningSink& warn) {
    return take_map(
        {key_of(environment, options), std::async(std::launch::deferred, read_map, environment, warn), environment},
        warn);
}

MapReading Engine::start_reading_map(const Environment& environment, const RenderOptions& options,
                                     const WarningSink& warn) const {
    const MapKey key = key_of(environment, options);
    return {key, std::async(holds(key) ? std::launch::deferred : thread_if_possible, read_map, environment, warn),
            environment};
}

LoadedMap& Engine::take_map(MapReading reading, const WarningSink& warn) {
    Device& started = device();  // before the wait: starting a driver takes about as long as decoding a map
    if (!holds(reading.key)) {
        kept_.reset();
        map_with_panels_.reset();
        map_.reset();
        map_key_ = reading.key;
        map_.emplace(load_map(started, reading.file.get(), {reading.key.lanes, reading.key.texture}, warn));
    }
    LoadedMap& plain = map_.value();
    if (reading.environment.panels.empty()) return plain;
    if (map_with_panels_ && map_with_panels_->hash == hash_with_panels(plain, reading.environment))
        return *map_with_panels_;
    kept_.reset();
    map_with_panels_.reset();
    return map_with_panels_.emplace(with_panels(started, plain, reading.environment, warn));
}

}  // namespace ibl
