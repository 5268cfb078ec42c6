"""The scenes on which renderers race. Each is written, with all that it names, into a folder of its own."""

import json
import math
import shutil
from pathlib import Path
from typing import Any

from benchmarks.large_scenes import bumpy_ring, grid_normals
from benchmarks.png import write_png
from benchmarks.product import ROOT

Section = dict[str, Any]

SHARED = ROOT.parent / "shared"
SHARED_SCENES = ("balls", "plain", "matte")
#: Each has a converged reference beside it.
SUN_SCENES = ("sun/trio", "sun/balls", "sun/chart", "sun/tableware")
CLAY_SCENES = ("clay/FlightHelmet", "clay/SheenChair", "clay/ToyCar")
NAMES = (*SHARED_SCENES, "chart", "mesh", *SUN_SCENES)
FILM = {"width": 320, "height": 180}
RING_ROWS, RING_COLUMNS = 384, 192
TEXTURE_SIZE = 1024


def on_a_floor(objects: list[Section], camera: Section, shared_map: str) -> Section:
    environment = SHARED / "maps" / shared_map
    return {
        "camera": camera,
        "render": {"max_bounces": 8},
        "environment": {"file": str(environment if environment.exists() else ROOT / "assets" / "sky.exr")},
        "objects": [{"type": "plane", "material": {"type": "diffuse", "color": 0.4}}, *objects],
    }


def chart() -> Section:
    """Rougher to the right, and more metallic to the front."""
    balls = [
        {
            "type": "sphere",
            "center": [1.3 * (column - 4.5), 0.45, row - 4.5],
            "radius": 0.45,
            "material": {"type": "pbr", "color": [0.8, 0.4, 0.2], "roughness": (column + 1) / 10, "metallic": row / 9},
        }
        for row in range(10)
        for column in range(10)
    ]
    return on_a_floor(balls, {"position": [0, 14, 13], "target": [0, 0, 0.5], "fov": 28}, "city.exr")


def write_texture(file: Path) -> None:
    """Tiles of two colours, with a fine grain."""

    def texel(x: int, y: int) -> bytes:
        tile = (200, 70, 40) if (x // 32 + y // 64) % 2 else (200, 190, 160)
        return bytes(value + (x * y + 7 * x) % 32 for value in tile)

    rows = (b"".join(texel(x, y) for x in range(TEXTURE_SIZE)) for y in range(TEXTURE_SIZE))
    write_png(file, TEXTURE_SIZE, rows)


def write_ring(file: Path) -> None:
    """The vertices on the texture's seams come twice, so that one index serves position, UV and normal."""
    rows, columns = RING_ROWS, RING_COLUMNS
    points = [bumpy_ring(math.tau * i / rows, math.tau * j / columns) for i in range(rows) for j in range(columns)]
    normals = list(grid_normals(points, rows, columns))
    lines = [f"mtllib {file.stem}.mtl", "usemtl tiles"]
    for i in range(rows + 1):
        for j in range(columns + 1):
            index = i % rows * columns + j % columns
            for word, values in ("v", points[index]), ("vt", (i / rows, j / columns)), ("vn", normals[index]):
                lines.append(" ".join([word, *(f"{value:.6f}" for value in values)]))
    for here in (i * (columns + 1) + j + 1 for i in range(rows) for j in range(columns)):
        after = here + columns + 1
        for corners in (here, here + 1, after + 1), (here, after + 1, after):
            lines.append(" ".join(["f", *(f"{corner}/{corner}/{corner}" for corner in corners)]))
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


def mesh(folder: Path) -> Section:
    write_texture(folder / "tiles.png")
    write_ring(folder / "ring.obj")
    # Blender reads Ks as its Specular, where 0.5 is an index of 1.5.
    material = ["newmtl tiles", "Kd 1 1 1", "Ks 0.5 0.5 0.5", "Pr 0.4", "Pm 0", "illum 2", "map_Kd tiles.png", ""]
    (folder / "ring.mtl").write_text("\n".join(material), encoding="utf-8")
    camera = {"position": [2.8, 4, 5.6], "target": [0, 0.6, 0], "fov": 32}
    return on_a_floor([{"type": "mesh", "file": "ring.obj"}], camera, "forest.exr")


def optional_file(name: str) -> Path:
    return SHARED / (f"{name}.json" if "/" in name else f"scenes/{name}.json")


def reference(name: str) -> Path:
    return optional_file(name).with_suffix(".reference.exr")


def available(names: list[str]) -> tuple[list[str], list[str]]:
    """The scenes that are there, and a note for each of the others."""
    found = [name for name in names if name in ("chart", "mesh") or optional_file(name).exists()]
    return found, [f"`{name}` is skipped, because it needs ../shared." for name in names if name not in found]


def film(shrink: int) -> dict[str, int]:
    return {side: pixels // shrink for side, pixels in FILM.items()}


def stage(name: str, parent: Path, shrink: int = 1) -> Path:
    """No path of this machine is in what it writes, so a hash of the folder names the scene."""
    folder = parent / name.replace("/", "-")
    folder.mkdir(parents=True)
    if name in ("chart", "mesh"):
        scene = chart() if name == "chart" else mesh(folder)
        borrowed = [scene["environment"]]
    else:
        scene = json.loads(optional_file(name).read_text(encoding="utf-8"))
        borrowed = [section for section in (scene["environment"], *scene["objects"]) if "file" in section]
    for section in borrowed:
        source = optional_file(name).parent / section["file"]
        shutil.copyfile(source, folder / source.name)
        section["file"] = source.name
    scene["film"] = scene.get("film", {}) | film(shrink)
    file = folder / f"{folder.name}.json"
    file.write_text(json.dumps(scene), encoding="utf-8")
    return file


def reseeded(file: Path, seed: int) -> Path:
    scene = json.loads(file.read_text(encoding="utf-8"))
    scene["render"]["seed"] = seed
    copy = file.with_suffix(f".{seed}.json")
    copy.write_text(json.dumps(scene), encoding="utf-8")
    return copy
