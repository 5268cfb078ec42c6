"""Renders one of our scenes with LuxCore's engine PATHCPU or BIDIRCPU."""

import math
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
import pyluxcore
from numpy.typing import NDArray

from benchmarks.peers.python.scene import PLANE_HALF_WIDTH, Scene, Section, serve

#: LuxCore stops only when asked, so it takes a few more samples than it should, and their time is counted.
POLL_SECONDS = 0.03
SPHERE_RINGS = 48
#: Every scene has a floor, so aiming no samples below it loses no light. It takes up to a tenth off the error.
UPPER_HEMISPHERE = 1
#: BIDIRCPU spreads light over the scene's bounds, so on an endless floor none would reach the objects. Its floor
#: ends at this many times the camera's distance, and the map's lower half stands in for the rest.
#: It dims a map that it sees directly by 4 %, so the floor must still fill the view.
BIDIRECTIONAL_FLOOR = 2.0
#: For PATHCPU the default; none at all is no better. In BIDIRCPU, roulette adds up to 19 % to what glass shows.
ROULETTE_DEPTHS = {"PATHCPU": 3, "BIDIRCPU": 1000}
SETTINGS = {
    "sampler.type": "SOBOL",
    "sampler.sobol.adaptive.strength": 0,
    "path.clamping.variance.maxvalue": 0,
    "film.imagepipelines.0.0.type": "NOP",
    "film.opencl.enable": 0,
}
FILTERS: dict[str, Section] = {
    "box": {"film.filter.type": "NONE"},
    "blackman_harris": {"film.filter.type": "BLACKMANHARRIS", "film.filter.width": 1.5},  # a radius
}


def properties(values: Section, prefix: str = "") -> Any:
    made = pyluxcore.Properties()
    for key, value in values.items():
        made.Set(pyluxcore.Property(prefix + key, value))
    return made


def sphere(shape: Section) -> Section:
    """LuxCore has only triangles."""
    rows, columns = SPHERE_RINGS + 1, 2 * SPHERE_RINGS
    down, around = np.meshgrid(np.linspace(0, math.pi, rows), np.arange(columns) * math.tau / columns, indexing="ij")
    normals = np.stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], -1).reshape(-1, 3)
    here = np.arange(rows * columns).reshape(rows, columns)
    beside = np.roll(here, -1, axis=1)
    halves = (here[1:-1], beside[1:-1], beside[2:]), (here[:-2], beside[1:-1], here[1:-1])
    triangles = np.concatenate([np.stack(half, -1).reshape(-1, 3) for half in halves])
    return {"points": normals * shape["radius"] + shape["center"], "normals": normals, "triangles": triangles}


def plane(shape: Section) -> Section:
    corners = np.array([[1, 0, 1], [1, 0, -1], [-1, 0, -1], [-1, 0, 1]])
    half_width = shape.get("half_width", PLANE_HALF_WIDTH)
    return {"points": corners * half_width, "triangles": np.array([[0, 1, 2], [0, 2, 3]])}


def model(shape: Section) -> Section:
    """LuxCore reads no OBJ. This reads one of triangles with normals."""
    rows: dict[str, list[list[str]]] = {}
    for word, *values in map(str.split, Path(shape["file"]).read_text(encoding="utf-8").splitlines()):
        rows.setdefault(word, []).append(values)
    corners = [[int(index or 0) - 1 for index in corner.split("/")] for face in rows["f"] for corner in face]
    vertices, triangles = np.unique(corners, axis=0, return_inverse=True)
    mesh = {
        "points": np.array(rows["v"], np.float32)[vertices[:, 0]] + shape["translate"],
        "normals": np.array(rows["vn"], np.float32)[vertices[:, 2]],
        "triangles": triangles.reshape(-1, 3),
    }
    if "vt" in rows:
        mesh["uvs"] = (np.array(rows["vt"], np.float32)[vertices[:, 1]] * (1, -1) + (0, 1))[np.newaxis]
    return mesh


def surface(material: Section, color: str | list[float]) -> Section:
    ior = material["ior"]
    kinds: dict[str, Section] = {
        "diffuse": {"type": "matte", "kd": color},
        "mirror": {"type": "mirror", "kr": color},
        "glass": {"type": "glass", "kr": color, "kt": color, "interiorior": ior, "exteriorior": 1},
        "pbr": {
            "type": "disney",
            "basecolor": color,
            "specular": ((ior - 1) / (ior + 1)) ** 2 / 0.08,
            **{key: material[key] for key in ("metallic", "roughness")},
        },
    }
    return kinds[material["type"]]


def add_object(world: Any, name: str, shape: Section) -> None:
    mesh = {"sphere": sphere, "plane": plane, "mesh": model}[shape["type"]](shape)
    arrays = {key: value.astype(np.uint32 if key == "triangles" else np.float32) for key, value in mesh.items()}
    world.DefineMeshExt(name, **arrays)
    material = shape["material"]
    if texture := material.get("texture"):
        image = {"type": "imagemap", "file": texture, "colorspace": "luxcore", "colorspace.gamma": 2.2}
        world.Parse(properties(image, f"scene.textures.{name}."))
    world.Parse(properties(surface(material, name if texture else material["color"]), f"scene.materials.{name}."))
    world.Parse(properties({"shape": name, "material": name}, f"scene.objects.{name}."))


def camera(scene: Scene) -> Section:
    aspect = scene.film["width"] / scene.film["height"]
    row = 2 / scene.film["height"]  # by which LuxCore's picture would lie too low
    return {
        "lookat.orig": scene.camera["position"],
        "lookat.target": scene.camera["target"],
        "up": [0, 1, 0],
        "fieldofview": scene.camera["fov"],
        "screenwindow": [-aspect, aspect, -1 - row, 1 - row],
    }


def doubled(texels: NDArray[np.float32]) -> NDArray[np.float32]:
    """Bilinear, and wrapping from right to left."""
    rows, columns = (np.arange(2 * size) for size in texels.shape[:2])
    tall = 0.75 * texels[rows // 2] + 0.25 * texels.take(rows // 2 + rows % 2 * 2 - 1, axis=0, mode="clip")
    wide = 0.75 * tall[:, columns // 2] + 0.25 * tall.take(columns // 2 + columns % 2 * 2 - 1, axis=1, mode="wrap")
    return np.ascontiguousarray(wide, np.float32)


def add_light(world: Any, environment: Section) -> None:
    # LuxCore aims at single texels but blends their light, so a sun spills where it hardly looks. The same map at
    # four times the size has a tenth of the error under a sun.
    texels = doubled(doubled(environment["texels"]))
    world.DefineImageMap("map", texels, 1.0, *reversed(texels.shape))
    angle = math.radians(environment["rotation"])
    cos, sin = math.cos(angle), math.sin(angle)
    light = {
        "type": "infinite",
        "file": "map",
        "colorspace": "nop",
        "sampleupperhemisphereonly": UPPER_HEMISPHERE,
        # Column by column. LuxCore's map has +Z up and its seam at +X.
        "transformation": [-cos, 0, sin, 0, -sin, 0, -cos, 0, 0, 1, 0, 0, 0, 0, 0, 1],
    }
    world.Parse(properties(light, "scene.lights.map."))


def with_small_floor(scene: Scene) -> Scene:
    """Below the horizon, the map gets the radiance of the open floor."""
    floor, *others = scene.objects
    if floor["type"] != "plane" or floor["material"]["type"] != "diffuse":
        raise ValueError("BIDIRCPU needs a diffuse floor as the first object")
    texels = scene.environment["texels"].copy()
    horizon = len(texels) // 2
    weights = np.sin((np.arange(horizon) + 0.5) * math.pi / horizon)  # a row's solid angle times its cosine
    texels[horizon:] = np.average(texels[:horizon].mean(axis=1), axis=0, weights=weights) * floor["material"]["color"]
    half_width = BIDIRECTIONAL_FLOOR * math.dist(scene.camera["position"], scene.camera["target"])
    objects = [floor | {"half_width": half_width}, *others]
    return replace(scene, objects=objects, environment=scene.environment | {"texels": texels})


def settings(scene: Scene, engine: str) -> Section:
    # LuxCore's depth counts the camera's ray too.
    depths = dict.fromkeys(("total", "diffuse", "glossy", "specular"), scene.settings["max_bounces"] + 1)
    return {
        **SETTINGS,
        **FILTERS[scene.film["filter"]],
        **{f"film.{key}": scene.film[key] for key in ("width", "height")},
        **{f"path.pathdepth.{kind}": depth for kind, depth in depths.items()},
        **dict.fromkeys(("path.maxdepth", "light.maxdepth"), depths["total"]),  # BIDIRCPU's
        "path.russianroulette.depth": ROULETTE_DEPTHS[engine],
        "renderengine.type": engine,
        "renderengine.seed": scene.settings["seed"] + 1,
    }


def samples_taken(session: Any, scene: Scene) -> float:
    session.UpdateStats()
    pixels = scene.film["width"] * scene.film["height"]
    return float(session.GetStats().Get("stats.renderengine.total.samplecount").GetFloat() / pixels)


def render(scene: Scene, samples: int, output: str, engine: str) -> float:
    """The time is from when the threads have been started until they end."""
    if engine == "BIDIRCPU":
        scene = with_small_floor(scene)
    pyluxcore.Init()
    world = pyluxcore.Scene()
    world.Parse(properties(camera(scene), "scene.camera."))
    add_light(world, scene.environment)
    for index, shape in enumerate(scene.objects):
        add_object(world, f"shape{index}", shape)
    options = properties(settings(scene, engine))  # must outlive the configuration
    config = pyluxcore.RenderConfig(options, world)
    session = pyluxcore.RenderSession(config)
    session.Start()
    start = time.perf_counter()
    while samples_taken(session, scene) < samples:
        time.sleep(POLL_SECONDS)
    seconds = time.perf_counter() - start
    session.Stop()
    pixels = np.empty((scene.film["height"], scene.film["width"], 3), np.float32)
    session.GetFilm().GetOutputFloat(pyluxcore.FilmOutputType.RGB, pixels)
    OpenEXR.File({}, {"RGB": pixels[::-1].copy()}).write(output)
    return seconds


if __name__ == "__main__":
    serve(render)
