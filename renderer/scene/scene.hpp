#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "core/color.hpp"
#include "ibl/array.hpp"
#include "image/color_space.hpp"
#include "scene/model.hpp"
#include "scene/panel.hpp"

/// A scene as plain data, with the defaults of the file format. Lengths are doubles until the scene is prepared.
namespace ibl {

enum class Projection { perspective, orthographic, panorama };
constexpr auto projection_names = std::to_array<std::string_view>({"perspective", "orthographic", "panorama"});

struct Camera {
    Projection type = Projection::perspective;
    glm::dvec3 position{0, 0, 5};
    glm::dvec3 target{0, 0, 0};
    glm::dvec3 up{0, 1, 0};  ///< never parallel to the view in a loaded scene
    double fov = 40;         ///< vertical, in degrees
    double view_height = 2;
    double aperture = 0;                   ///< the radius of the lens
    std::optional<double> focus_distance;  ///< nothing: to the target
    glm::dvec2 shift{0};  ///< of the principal point, right and down from the middle, in widths and heights of the film
    double pixel_aspect = 1;  ///< a pixel's width over its height
};

enum class PixelFilter { blackman_harris, box };
enum class Tonemap { neutral, agx, aces, clip, matte };
constexpr auto tonemap_names = std::to_array<std::string_view>({"neutral", "agx", "aces", "clip", "matte"});

/// The light that a PNG or a JPEG shows as white.
struct WhiteBalance {
    std::optional<double> kelvin;  ///< nothing: the scene's own
};

struct Film {
    int width = 1280;
    int height = 720;
    PixelFilter filter = PixelFilter::blackman_harris;
    std::optional<double> exposure = 0.0;  ///< in stops; nothing for `auto`
    Tonemap tonemap = Tonemap::neutral;
    std::optional<Color> background;  ///< as a screen's linear light; with it, the map is never `visible`
    ColorSpace color_space = ColorSpace::rec709;
    std::optional<WhiteBalance> white_balance;
    double background_angle = 180;  ///< glass that turns a ray further from the view shows the map, in degrees
};

enum class Integrator { path, raycast };

/// How caustics are found. It changes the noise but not the converged picture, so it is not in the scene's hash.
enum class Estimator { automatic, paths };
constexpr auto estimator_names = std::to_array<std::string_view>({"auto", "paths"});

inline std::string_view to_string(Estimator estimator) { return estimator_names[static_cast<std::size_t>(estimator)]; }

struct RenderSettings {
    Integrator integrator = Integrator::path;
    int samples = 64;
    std::optional<int> max_bounces;  ///< nothing: until roulette ends a path
    std::uint32_t seed = 0;
    std::optional<double> clamp;  ///< the most that one sample may hold
    bool multiscatter = true;
    std::optional<Estimator> caustics;  ///< nothing: automatic, unless a golden or a checkpoint was made otherwise
    bool occlusion = true;  ///< or else objects neither shade nor mirror each other, as in a real-time engine

    int most_bounces() const { return max_bounces.value_or(limits::bounces); }
};

enum class MapLayout { blender, mitsuba };

/// How a map's file holds the sphere.
enum class MapShape { automatic, latitude_longitude, cross, mirror_ball, angular };

/// The maps that are made by code. `uniform` is the constant colour 1.
enum class Preset { uniform, studio, packshot, dark, overcast, sunny };
constexpr auto preset_names =
    std::to_array<std::string_view>({"uniform", "studio", "packshot", "dark", "overcast", "sunny"});

/// The map was taken from `height` above the origin, and its ground reaches `radius` from there.
struct Dome {
    double height = 1.7;
    double radius = 100;
};

struct Environment {
    std::filesystem::path file;  ///< ready to open; empty for a constant colour
    Color color{1};
    double intensity = 1;
    double rotation = 0;  ///< degrees about +Y
    MapLayout layout = MapLayout::blender;
    bool visible = true;
    MapShape shape = MapShape::automatic;
    std::optional<Dome> ground;
    std::shared_ptr<const Array::Content> array;  ///< in place of `file`
    Preset preset = Preset::uniform;              ///< likewise, unless it is `uniform`
    std::vector<Panel> panels;
    bool is_implied = false;  ///< nobody chose it: it is the one that a model gets in place of a scene
};

/// What every kind of object has.
struct Object {
    std::uint32_t id = 0;         ///< from 1, in the order of the file
    std::uint32_t material = 0;   ///< index into Scene::materials
    std::uint32_t transform = 0;  ///< index into Scene::transforms
};

struct Sphere : Object {
    glm::dvec3 center{0};
    double radius = 1;
};

struct Plane : Object {
    glm::dvec3 point{0};
    glm::dvec3 normal{0, 1, 0};  ///< of any length but zero
};

/// One use of a mesh. All the parts of a model share their object's id.
struct MeshInstance : Object {
    std::uint32_t mesh = 0;  ///< index into Scene::meshes
    /// From 1, among the materials of all Scene::models in turn: the one that it keeps. 0 if the scene gives it
    /// another.
    std::uint32_t own_material = 0;
    std::uint32_t model_material = 0;  ///< likewise, but even if the scene gives it another
    std::uint32_t motion = 0;          ///< as in Model::Part
};

struct ObjectName {
    std::uint32_t id = 0;
    std::string name;
};

struct Scene;

constexpr double usual_frame_rate = 24;

/// How a scene goes on.
struct Timeline {
    double seconds = 0;                          ///< until its last clip ends
    std::function<Scene(double seconds)> after;  ///< empty if no clip plays
    std::function<Scene()> next_frame;           ///< where the flow leads; empty if nothing moves
};

struct Scene {
    Camera camera;
    Film film;
    RenderSettings render;
    Environment environment;
    std::vector<Material> materials;  ///< those in use, equal ones once
    /// From an object's axes to the scene's, its groups included. The first is for objects that have none.
    std::vector<glm::dmat4> transforms{glm::dmat4(1)};
    std::vector<Sphere> spheres;
    std::vector<Plane> planes;
    std::vector<MeshInstance> instances;
    std::vector<std::shared_ptr<const Mesh>> meshes;   ///< each once, however often it is used
    std::vector<std::shared_ptr<const Model>> models;  ///< that those come from
    std::vector<std::filesystem::path> model_files;    ///< all read for them or as textures: no output may replace one
    std::vector<ObjectName> names;                     ///< of the objects that have one
    /// A turn of all objects together, after their transforms. It is apart from those so that no tree is built again.
    std::optional<glm::dmat4> pose;
    std::vector<PunctualLight> lights;  ///< its models' too
    std::vector<FileLookup> lookups;    ///< the searches for files, which a file that arrives later may outdate
    /// The last of `meshes` may be copies that were moved off a surface. This gives the mesh that each was made from.
    std::map<std::uint32_t, std::uint32_t> parted_meshes;
    Timeline timeline;

    glm::dmat4 posed(const glm::dmat4& transform) const { return pose ? *pose * transform : transform; }
};

}  // namespace ibl
