#include "loader/scene_loader.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "loader/bodies.hpp"
#include "loader/contacts.hpp"
#include "loader/environment_reader.hpp"
#include "loader/file_kinds.hpp"
#include "loader/framing.hpp"
#include "loader/inside_out.hpp"
#include "loader/light_reader.hpp"
#include "loader/looks.hpp"
#include "loader/object_reader.hpp"
#include "loader/overrides.hpp"
#include "loader/reliefs.hpp"
#include "loader/scene_printer.hpp"
#include "loader/section.hpp"
#include "loader/separate_masks.hpp"
#include "loader/settings_reader.hpp"
#include "loader/staging.hpp"
#include "loader/stand_ins.hpp"
#include "loader/twin_faces.hpp"
#include "scene/camera_matrices.hpp"

namespace ibl {
namespace loader {
namespace {

/// A newer file is refused at once: its new keys would only bury the cause.
void check_version(const Value& value) {
    constexpr double newest_version = 1;
    const std::optional<double> version = value.whole_number({1, 1e9});
    if (!version || *version <= newest_version) return;
    value.fail(fmt::format("this program reads version {}; version {} needs a newer one", newest_version, *version));
    value.document().throw_if_failed();
}

/// What a scene leaves open until its objects are known.
struct Pending {
    Aim aim;
    Floor floor = Floor::none;
    std::vector<Highlight> highlights;
    bool chooses_curve = false;
};

Pending read_scene(const Value& root, Scene& scene, ModelCache& models) {
    Pending pending;
    Section section(root);
    if (const auto version = section.find("version")) check_version(*version);
    if (const auto camera = section.find("camera")) scene.camera = read_camera(*camera, pending.aim);
    if (const auto film = section.find("film")) scene.film = read_film(*film, pending.chooses_curve);
    if (pending.aim.intrinsics) apply_intrinsics(*pending.aim.intrinsics, scene.film, scene.camera);
    if (const auto render = section.find("render")) scene.render = read_render_settings(*render);
    if (const auto environment =
            section.require("environment", R"(give it a map's "file", a "preset" or a constant "color")")) {
        scene.environment = read_environment(*environment, pending.highlights);
    }
    const std::optional<Value> materials = section.find("materials");
    read_objects(section.find("objects"), materials, scene, models);
    if (const auto lights = section.find("lights")) read_lights(*lights, scene.lights);
    section.choice("ground", pending.floor, floor_names);
    for (const std::string_view remark : {"name", "description", "$schema"}) section.find(remark);
    section.reject_other_keys();
    return pending;
}

/// The neutral curve takes off the sheen that `pbr` has, and would darken other materials.
Tonemap truest_curve(const Scene& scene) {
    return std::ranges::count(scene.materials, MaterialType::pbr, &Material::type) > 0 ? Tonemap::neutral
                                                                                       : Tonemap::matte;
}

bool chooses_a_map(const Override& change) {
    const std::string path = lower_case(change.path);
    return path == "look" || path == "environment" || path == "environment.file" || path == "environment.preset" ||
           path == "environment.color" || path.starts_with("environment.panels");
}

/// The one that a model in place of a scene will be given.
std::string variant_in(const std::vector<Override>& overrides) {
    std::string variant;
    for (const Override& change : overrides) {
        if (!lower_case(change.path).ends_with(".variant")) continue;
        const bool is_quoted = !change.value_is_text && change.value.size() > 1 && change.value.starts_with('"');
        variant = is_quoted ? change.value.substr(1, change.value.size() - 2) : change.value;
    }
    return variant;
}

/// The root, once the overrides are in it.
Value overridden_root(Document& document, const std::vector<Override>& overrides) {
    const Value root(document, document.root());
    if (!root.expect(Kind::map)) document.throw_if_failed();
    for (const Override& change : with_look_spelt_out(overrides)) apply_override(document, change);
    return root;
}

/// Reads the objects and materials once more, for a budget that is listing. Faults are left to the real reading.
void list_textures(const Document& original, const std::vector<Override>& overrides, TextureBudget& budget) try {
    const WarningSink silence = Observer().warn;
    Document document(original.text(), original.file(), silence, original.arrays());
    Section section(overridden_root(document, overrides));
    Scene scene;
    ModelCache models(scene, budget, silence);
    read_objects(section.find("objects"), section.find("materials"), scene, models);
} catch (const InputError&) {
    return;
}

/// All that a scene is read from.
struct Reading {
    std::string text;
    std::filesystem::path file;
    std::vector<Override> overrides;
    Arrays arrays;
    std::vector<std::filesystem::path> allowed_folders;
    double delay = 0;  ///< see ModelCache
};

Reading reading_of(const std::filesystem::path& file, const std::vector<Override>& overrides,
                   const std::vector<std::filesystem::path>& allowed_folders, const Arrays& arrays = {}) {
    SceneSource source = scene_source(file, overrides);
    return {std::move(source.text), file, std::move(source.overrides), arrays, allowed_folders};
}

void read_text(Scene& scene, Reading reading, const WarningSink& warn, std::string* printed = nullptr);

/// A later frame is the same text, read again. Its models are still in memory then.
void add_later_frames(const Reading& reading, Timeline& timeline) {
    timeline.after = [reading](double seconds) {
        Reading later = reading;
        later.delay += seconds;
        Scene scene;
        read_text(scene, std::move(later), Observer().warn);
        return scene;
    };
    timeline.next_frame = [after = timeline.after] { return after(1 / usual_frame_rate); };
}

/// `printed`, unless it is null, receives the scene as a scene file.
void read_text(Scene& scene, Reading reading, const WarningSink& warn, std::string* printed) try {
    const std::filesystem::path& file = reading.file;
    const std::vector<Override>& overrides = reading.overrides;
    Document document(std::move(reading.text), file, warn, reading.arrays);
    TextureBudget budget(file, reading.allowed_folders,
                         [&](TextureBudget& listing) { list_textures(document, overrides, listing); });
    ModelCache models(scene, budget, warn, reading.delay);
    const bool is_model = kind_of_file(file) == FileKind::model;
    std::shared_ptr<const Model> first_read;
    // First, so that its faults are not placed in a scene that the user never wrote.
    if (is_model) first_read = budget.model(file, variant_in(overrides), Observer().warn);
    if (is_model && first_read->parts.empty() && first_read->clips.empty()) {
        throw InputError(fmt::format(
            "{}: the model has no triangles to show; to use its lights or cameras, name it as a mesh in a scene",
            to_utf8(file)));
    }
    if (printed != nullptr) document.keep_notes();
    const auto [aim, floor, highlights, chooses_curve] =
        read_scene(overridden_root(document, overrides), scene, models);
    document.throw_if_failed();
    if (is_model && !first_read->clips.empty() && !models.plays_clips()) {
        warn(fmt::format("{}: it is shown at rest; --animation {} plays its first clip", to_utf8(file),
                         in_quotes(first_read->clips.front().name)));
    }
    if (models.plays_clips()) {
        reading.text = document.text();
        add_later_frames(reading, scene.timeline);
    }
    scene.environment.is_implied = is_model && std::ranges::none_of(overrides, chooses_a_map);
    if (chooses_curve) scene.film.tonemap = truest_curve(scene);
    if (scene.film.background) scene.environment.visible = false;
    // How finely a relief is cut depends on the camera, which is placed by a rough one.
    std::optional<Scene> in_outline;
    if (models.plays_clips()) models.put_envelopes_in(in_outline.emplace(scene));
    if (has_relief(scene)) {
        raise_reliefs(in_outline ? *in_outline : in_outline.emplace(scene), ReliefDetail::outline, to_utf8(file),
                      Observer().warn);
    }
    Subject subject(in_outline ? *in_outline : scene, file, warn);
    stage_objects(scene, subject, aim, floor);

    const bool chooses_camera = !aim.orbit && !aim.has_matrix && (is_model || models.camera());
    if (const std::optional<Model::Camera>& camera = models.camera(); chooses_camera && camera) {
        if (!look_through(*camera, scene, subject, overrides)) {
            throw InputError(fmt::format("{}: with what is set of the model's camera, it looks nowhere or along its up",
                                         to_utf8(file)));
        }
    } else if (chooses_camera) {
        frame_meshes(scene, subject, overrides);
    }
    if (!highlights.empty()) aim_panels(highlights, subject.objects(), scene, document);
    raise_reliefs(scene, ReliefDetail::picture, to_utf8(file), warn);
    settle_bodies(scene, models.plays_clips() ? in_outline.value() : scene);
    join_masks_to_colors(scene);
    mend_twin_faces(scene);
    turn_volumes_outwards(scene);
    part_glass_from_contacts(scene);
    if (printed != nullptr) *printed = print_document(document, chooses_camera ? &scene.camera : nullptr);
} catch (const TextureBudget::Exceeded& exceeded) {
    throw InputError(exceeded.message);
}

}  // namespace
}  // namespace loader

Scene load_scene(const std::filesystem::path& file, const std::vector<Override>& overrides, const WarningSink& warn,
                 const Arrays& arrays, const std::vector<std::filesystem::path>& allowed_folders) {
    Scene scene;
    loader::read_text(scene, loader::reading_of(file, overrides, allowed_folders, arrays), warn);
    return scene;
}

Scene parse_scene(std::string text, const std::filesystem::path& file, const std::vector<Override>& overrides,
                  const WarningSink& warn, const Arrays& arrays,
                  const std::vector<std::filesystem::path>& allowed_folders) {
    Scene scene;
    loader::read_text(scene, {std::move(text), file, overrides, arrays, allowed_folders}, warn);
    return scene;
}

std::string scene_as_text(const std::filesystem::path& file, const std::vector<Override>& overrides,
                          const WarningSink& warn, const std::vector<std::filesystem::path>& allowed_folders) {
    std::string printed;
    Scene scene;
    loader::read_text(scene, loader::reading_of(file, overrides, allowed_folders), warn, &printed);
    return printed;
}

std::vector<std::filesystem::path> files_named_by(const std::filesystem::path& file,
                                                  const std::vector<Override>& overrides,
                                                  const std::vector<std::filesystem::path>& allowed_folders) {
    Scene scene;
    try {
        loader::read_text(scene, loader::reading_of(file, overrides, allowed_folders), Observer().warn);
    } catch (const std::exception&) {
        // Whoever renders the scene will tell of its faults.
    }
    return scene.model_files;
}

std::filesystem::path peek_map_file(const std::filesystem::path& file, const std::vector<Override>& overrides) try {
    loader::SceneSource source = loader::scene_source(file, overrides);
    loader::Document document(std::move(source.text), file, Observer().warn);
    loader::Section section(loader::overridden_root(document, source.overrides));
    const std::optional<loader::Value> environment = section.find("environment");
    std::vector<loader::Highlight> unused;
    return environment ? loader::read_environment(*environment, unused).file : std::filesystem::path();
} catch (const InputError&) {
    return {};
}

}  // namespace ibl
