#include "job/bake/bake.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "bake/engine_files.hpp"
#include "bake/level_plan.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "core/temporary.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/ktx2.hpp"
#include "job/bake/leftovers.hpp"
#include "job/bake/preview.hpp"
#include "job/output/outputs.hpp"
#include "loader/file_kinds.hpp"
#include "loader/scene_loader.hpp"

namespace ibl {
namespace {

struct BakedFile {
    std::string name;
    std::function<void(const std::filesystem::path& path, const BakedMap& baked)> write;
};

std::string harmonics_as_json(const Harmonics& radiance) {
    const auto rows = [](const Harmonics& terms) {
        nlohmann::json list;
        for (const glm::dvec3& term : terms) list.push_back({term.r, term.g, term.b});
        return list;
    };
    return nlohmann::ordered_json{{"radiance", rows(radiance)},
                                  {"irradiance", rows(irradiance_harmonics(radiance))},
                                  {"irradiance_nonnegative", rows(without_ringing(irradiance_harmonics(radiance)))}}
               .dump(2) +
           '\n';
}

/// `table` need only be filled by the time that they are written.
std::vector<BakedFile> files_of_bake(BakeFormat format, std::size_t levels, const Image& table) {
    const auto write_linear = [](const std::filesystem::path& path, const Image& image) {
        write_image(path, image, Precision::full, Observer().warn);
    };
    std::vector<BakedFile> files;
    if (format == BakeFormat::ktx2) {
        files.push_back(
            {"specular.ktx2", [](const auto& path, const BakedMap& baked) { write_ktx2(path, baked.specular); }});
        files.push_back({"irradiance.ktx2", [](const auto& path, const BakedMap& baked) {
                             write_ktx2(path, {&baked.irradiance, 1});
                         }});
    }
    for (std::size_t side = 0; format == BakeFormat::exr && side < cube_faces.size(); ++side) {
        for (std::size_t level = 0; level < levels; ++level) {
            files.push_back({fmt::format("specular_m{}_{}.exr", level, cube_face_names[side]),
                             [=](const auto& path, const BakedMap& baked) {
                                 write_linear(path, baked.specular[level].face_image(cube_faces[side]));
                             }});
        }
        files.push_back(
            {fmt::format("irradiance_{}.exr", cube_face_names[side]), [=](const auto& path, const BakedMap& baked) {
                 write_linear(path, baked.irradiance.face_image(cube_faces[side]));
             }});
    }
    files.push_back(
        {"brdf.exr", [=, &table](const auto& path, const BakedMap& /*baked*/) { write_linear(path, table); }});
    files.push_back({"sh.json", [](const auto& path, const BakedMap& baked) {
                         write_file(path, harmonics_as_json(baked.radiance));
                     }});
    return files;
}

/// `levels` need only be filled by the time that it is written.
BakedFile file_of_engine(const BakeOptions& options, const std::vector<Cubemap>& levels, const WarningSink& warn) {
    const auto irradiance_of = [&options](const BakedMap& baked) {
        const Harmonics exact = irradiance_harmonics(baked.radiance);
        return options.nonnegative ? without_ringing(exact) : exact;
    };
    const auto warn_beyond = [&levels, &warn](float most, const std::filesystem::path& path) {
        const auto is_cut = [&](const Color& texel) { return std::max({texel.r, texel.g, texel.b}) > most; };
        if (std::ranges::any_of(levels.front().texels(), is_cut))
            warn(fmt::format("{} holds no value above {}, so the map's brightest parts are dimmer in sharp reflections",
                             to_utf8(path.filename()), most));
    };
    const std::string engine = lower_case(options.engine);
    if (engine == "filament") {
        return {"filament.ktx", [=, &levels](const auto& path, const BakedMap& baked) {
                    warn_beyond(64512, path);
                    write_filament_ktx(path, levels, irradiance_of(baked));
                }};
    }
    if (engine == "babylon") {
        return {"babylon.env", [=, &levels](const auto& path, const BakedMap& baked) {
                    warn_beyond(brightest_in_env, path);
                    write_babylon_env(path, levels, irradiance_of(baked));
                }};
    }
    return {"cubeuv.exr", [=, &levels](const auto& path, const BakedMap& /*baked*/) {
                warn_beyond(65504, path);
                write_image(path, cube_uv_atlas(levels), Precision::half, Observer().warn);
            }};
}

/// The loader checks these as it checks a scene's.
Environment environment_of(const std::filesystem::path& map, const BakeOptions& options, const WarningSink& warn) {
    if (!preset_called(map)) readable_size(map);
    if (kind_of_file(map) == FileKind::scene) {
        Environment of_scene = load_scene(map, {}, warn).environment;
        of_scene.rotation += options.rotation;
        return of_scene;
    }
    const std::string rotation = fmt::format("{}", options.rotation);
    return parse_scene("{}", "bake",
                       {{"environment.file", to_utf8(map), "the map", true},
                        {"environment.rotation", rotation, "--rotation " + rotation},
                        {"environment.layout", options.layout, "--layout " + options.layout, true}},
                       warn)
        .environment;
}

std::filesystem::path folder_of(const std::filesystem::path& map, const BakeOptions& options) {
    return options.maps.size() == 1 ? options.output_folder : options.output_folder / map.stem();
}

void check_bake_outputs(const BakeOptions& options, const std::vector<BakedFile>& files) {
    std::set<std::string> taken;
    for (const auto& map : options.maps) taken.insert(file_identity(map));
    for (const auto& map : options.maps) {
        for (const BakedFile& file : files) {
            const std::filesystem::path output = folder_of(map, options) / file.name;
            if (!taken.insert(file_identity(output)).second)
                throw InputError(
                    fmt::format("{}: baking {} would replace an input, or what a map of the same name gives",
                                to_utf8(output), to_utf8(map)));
        }
    }
    for (const auto& map : options.maps) {
        for (const BakedFile& file : files) check_writable(folder_of(map, options) / file.name);
    }
    if (!options.preview) return;
    if (options.maps.size() > 1) throw InputError("--preview shows one map; bake that one alone");
    check_is_for_screens(*options.preview, "the preview");
    check_outputs({*options.preview}, options.maps);
}

/// Aside at first, so that a full disk leaves no mix of two bakes.
void write_together(const std::vector<BakedFile>& files, const BakedMap& baked, const std::filesystem::path& folder,
                    const std::vector<std::filesystem::path>& inputs, BakeReport& report) {
    const TemporaryFolder aside(resolved(folder));
    for (const BakedFile& file : files) {
        try {
            file.write(aside.path() / file.name, baked);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: nothing was replaced: {}", to_utf8(folder / file.name), error.what()));
        }
    }
    std::set<std::string> names;
    for (const BakedFile& file : files) names.insert(file.name);
    for (const std::filesystem::path& leftover : leftovers_of_bakes(folder, names, baked.radiance)) {
        std::error_code fault;
        if (std::ranges::count(inputs, file_identity(leftover), file_identity) == 0)
            std::filesystem::remove(leftover, fault);
        if (fault) {
            throw InputError(fmt::format("{}: this is left of an earlier bake, and cannot be removed: {}",
                                         to_utf8(leftover), fault.message()));
        }
    }
    for (const BakedFile& file : files) {
        std::error_code fault;
        std::filesystem::rename(aside.path() / file.name, folder / file.name, fault);
        if (fault)
            throw InputError(fmt::format("{}: cannot be written: {}", to_utf8(folder / file.name), fault.message()));
        report.outputs.push_back(folder / file.name);
    }
}

}  // namespace

BakeReport run_bake(Engine& engine, const BakeOptions& options, const Observer& observer) {
    const Stopwatch total;
    const RenderOptions form{.lanes = options.lanes, .texture = MapTexture::buffer};
    engine.check(form);
    BakeReport report{.levels = plan_levels(options)};
    if (options.maps.empty() || options.output_folder.empty())
        throw InputError("baking needs a map, and a folder to write to");
    std::vector<Environment> environments;
    environments.reserve(options.maps.size());
    for (const auto& map : options.maps) environments.push_back(environment_of(map, options, observer.warn));
    Image table;
    std::vector<BakedFile> files = files_of_bake(options.format, report.levels.size(), table);
    const std::vector<BakedLevel> engine_levels = plan_engine_levels(options);
    std::vector<Cubemap> for_engine;
    if (!engine_levels.empty()) files.push_back(file_of_engine(options, for_engine, observer.warn));
    check_bake_outputs(options, files);

    std::vector<std::string> faults;
    for (std::size_t index = 0; index < environments.size(); ++index) try {
            const Environment& environment = environments[index];
            LoadedMap& map = engine.take_map(engine.start_reading_map(environment, form, observer.warn), observer.warn);
            Observer of_map = observer;
            of_map.progress = [&](double share) {
                observer.progress((static_cast<double>(index) + share) / static_cast<double>(environments.size()));
            };
            std::optional<BakedMap> baked;
            map.in_form_that_builds(engine.device(), observer.warn, [&] {
                const CubeFilters filters(engine.device(), report.lanes = map.form.lanes);
                if (table.rgb.empty()) table = filters.split_sum_table({.cancelled = observer.cancelled});
                baked = bake_map(engine.device(), filters, map.on_device, environment, report.levels, of_map);
                if (engine_levels.empty()) return;
                for_engine = engine_levels == report.levels
                                 ? baked->specular
                                 : bake_map(engine.device(), filters, map.on_device, environment, engine_levels,
                                            {.cancelled = observer.cancelled})
                                       .specular;
            });
            write_together(files, baked.value(), folder_of(options.maps[index], options), options.maps, report);
            if (!options.preview) continue;
            write_image(*options.preview,
                        preview_of_bake(engine, map, environment, {baked.value(), report.levels, table}, observer));
            report.outputs.push_back(*options.preview);
        } catch (const InputError& error) {
            faults.emplace_back(error.what());
        }
    if (!faults.empty()) throw InputError(fmt::format("{}", fmt::join(faults, "\n  ")));
    report.device = engine.device().info().name;
    report.seconds = total.seconds();
    return report;
}

}  // namespace ibl
