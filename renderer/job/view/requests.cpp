#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "job/output/outputs.hpp"
#include "job/view/description.hpp"
#include "job/view/session.hpp"
#include "job/view/showing.hpp"
#include "loader/file_kinds.hpp"

namespace ibl::view {
namespace {

glm::dvec2 point_in(const Json& body) {
    return glm::clamp(glm::dvec2(body.at("x").get<double>(), body.at("y").get<double>()), 0.0, 1.0);
}

bool needs_consent(const std::filesystem::path& file, const Json& body) {
    return takes_up_its_name(file) && !body.value("replace", false);
}

}  // namespace

std::string Session::ask(std::string_view request, std::string_view json) try {
    return text_of(answer(request, Json::parse(json)));
} catch (const Json::exception& error) {
    throw InputError(fmt::format("the request is malformed: {}", printable(error.what())));
}

Json Session::answer(std::string_view request, const Json& body) {
    if (request == "pixel") return pixel(body);
    if (request == "view") {
        inbox_.put(read_wish(body, maps_));
        return Json::object();
    }
    if (request == "cancel") {
        cancels_file_ = true;
        return Json::object();
    }
    const std::map<std::string_view, Json (Session::*)(const Json&)> tasks{{"pick", &Session::pick},
                                                                           {"material", &Session::material},
                                                                           {"save", &Session::save},
                                                                           {"render", &Session::start_render}};
    const auto task = tasks.find(request);
    if (task == tasks.end()) throw InputError(fmt::format("there is no request {}", in_quotes(request)));
    if (is_rendering_file_) throw InputError("the picture is being rendered at full size; wait for that, or cancel it");
    return inbox_.call([&] { return (this->*task->second)(body); });
}

Json Session::pixel(const Json& body) {
    const std::scoped_lock lock(shown_mutex_);
    return picture_ ? values_at(picture_->image, shown_wish_, point_in(body)) : Json{{"values", Json::array()}};
}

Json Session::pick(const Json& body) {
    const Scene& scene = edited_.scene();
    const Camera& camera = scene.camera;
    const std::optional<PickedSurface> surface =
        pick_surface(scene, camera, scene.film, point_in(body) * glm::dvec2(scene.film.width, scene.film.height));
    if (!surface) return Json::object();
    // The scene's materials are numbered anew with each edit, but its parts keep their places.
    const auto part = std::ranges::find_if(scene.instances, [&](const MeshInstance& use) {
        return use.id == surface->object.id && use.material == surface->object.material &&
               use.model_material == surface->model_material;
    });
    return {
        {"surface",
         {{"direction", list_of(surface->mirrored)},
          {"distance", glm::dot(surface->position - camera.position, glm::normalize(camera.target - camera.position))},
          {"object", surface->object.id},
          {"part", part - scene.instances.begin()}}}};
}

Json Session::material(const Json& body) {
    const Scene& scene = edited_.scene();
    const std::uint32_t id = body.at("object");
    const std::size_t part = body.at("part");
    const auto described = [&](const Object& object, std::uint32_t model_material) {
        return Json{{"material", describe_material(scene, edited_.file(), object, model_material)}};
    };
    if (part < scene.instances.size() && scene.instances[part].id == id)
        return described(scene.instances[part], scene.instances[part].model_material);
    if (const auto sphere = std::ranges::find(scene.spheres, id, &Object::id); sphere != scene.spheres.end())
        return described(*sphere, 0);
    if (const auto plane = std::ranges::find(scene.planes, id, &Object::id); plane != scene.planes.end())
        return described(*plane, 0);
    return {{"material", nullptr}};
}

void Session::require_sound_scene() const {
    if (!fault_.empty()) throw InputError("the scene has an error; mend it or undo the edit first");
}

bool Session::denoises() const { return refiner_.can_denoise() && wish_.denoises; }

Json Session::save(const Json& body) {
    require_sound_scene();
    const std::filesystem::path file = writable_.called(body.at("name"));
    if (kind_of_file(file) != FileKind::scene) throw InputError("a scene's name must end in .json");
    if (needs_consent(file, body)) return {{"exists", true}};
    write_file(file, edited_.text_with(wish_.gains));
    writable_.note_written(file);
    const bool is_source = writable_.is_the_scene(file);
    if (is_source) {
        // The file now holds the edits and the options, which must not act twice.
        options_.job.overrides.clear();
        options_.command.resize(std::min<std::size_t>(options_.command.size(), 2));
        grant({.number = wish_.number, .layer = wish_.layer, .denoises = wish_.denoises, .room = wish_.room}, true);
    }
    board_.post({{"saved", wish_.echo}, {"message", fmt::format("Saved {}.", to_utf8(file))}});
    return {{"exists", false}, {"is_source", is_source}};
}

Json Session::start_render(const Json& body) {
    require_sound_scene();
    const std::filesystem::path file = writable_.called(body.at("name"));
    if (needs_consent(file, body)) return {{"exists", true}};
    check_render_outputs({file}, std::nullopt, {options_.scene}, edited_.scene());
    file_to_render_ = file;
    cancels_file_ = false;
    is_rendering_file_ = true;
    board_.post({{"render", 0}, {"message", ""}});
    return {{"exists", false}};
}

void Session::render_to_file(const std::filesystem::path& file, const Observer& observer) {
    Observer of_render = observer;
    of_render.progress = [&](double share) { board_.post({{"render", share}, {"busy", ""}}); };
    of_render.cancelled = [&] { return cancels_file_ || observer.cancelled(); };
    const Scene scene = edited_.load_with(wish_.gains);
    RenderOptions options = options_.job.render;
    options.denoise = denoises();
    const Rendered rendered = render_shot(
        engine_, Shot(scene, engine_.map_for(scene.environment, options, observer.warn)), options, of_render);
    if (rendered.interrupted) return board_.post({{"message", "The render was cancelled, and no file was written."}});
    if (!rendered.denoiser_fault.empty()) observer.warn(rendered.denoiser_fault + "; the picture is left noisy");
    writer_.save(file, rendered.image, scene.film);
    writable_.note_written(file);
    board_.post({{"message", fmt::format("Rendered {}.", to_utf8(file))}});
}

}  // namespace ibl::view
