"""Reads the part of our scene format that the efficiency suite uses, with the defaults filled in."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from numpy.typing import NDArray

Section = dict[str, Any]

PLANE_HALF_WIDTH = 1e4


@dataclass(frozen=True)
class Scene:
    camera: Section
    film: Section
    settings: Section
    environment: Section
    objects: list[Section]


def complete_material(material: Section) -> Section:
    color = material.get("color", 1 if material["type"] in ("mirror", "glass") else 0.8)
    defaults = {"ior": 1.5, "metallic": 0, "roughness": 0.5}
    return defaults | material | {"color": color if isinstance(color, list) else [color] * 3}


def material_beside(model: Path) -> Section:
    """The one material of an OBJ file."""
    lines = model.with_suffix(".mtl").read_text(encoding="utf-8").splitlines()
    values = dict(line.split(maxsplit=1) for line in lines)
    texture = str(model.parent / values["map_Kd"])
    return {"type": "pbr", "texture": texture, "roughness": float(values["Pr"]), "metallic": float(values["Pm"])}


def complete_object(shape: Section, folder: Path) -> Section:
    if unknown := shape.keys() - {"type", "center", "radius", "file", "material", "transform"}:
        raise ValueError(f"an object's {', '.join(unknown)} cannot be given to this renderer")
    transform: Section = shape.get("transform", {})
    if transform and (shape["type"] != "mesh" or transform.keys() != {"translate"}):
        raise ValueError("of transforms, only a mesh's translation can be given to this renderer")
    if shape["type"] == "mesh":
        file = folder / shape["file"]
        shape = shape | {"file": str(file), "material": shape.get("material") or material_beside(file)}
    defaults: Section = {"center": [0, 0, 0], "radius": 1, "translate": [0, 0, 0]}
    return defaults | transform | shape | {"material": complete_material(shape["material"])}


def read_map(file: Path) -> NDArray[np.float32]:
    """As ibl-render does. Left to themselves, LuxCore refuses negative texels and Mitsuba converts primaries."""
    channels = OpenEXR.File(str(file), separate_channels=True).channels()
    return np.asarray(np.stack([channels[name].pixels for name in "RGB"], -1).clip(min=0), np.float32)


def read(file: Path) -> Scene:
    document = json.loads(file.read_text(encoding="utf-8"))
    environment = document["environment"]
    texels = read_map(file.parent / environment["file"]) * environment.get("intensity", 1)
    return Scene(
        camera=document["camera"],
        film={"filter": "blackman_harris"} | document["film"],
        settings={"max_bounces": 1024, "seed": 0} | document["render"],
        environment={"rotation": 0} | environment | {"texels": texels},
        objects=[complete_object(shape, file.parent) for shape in document["objects"]],
    )


def serve(render: Callable[..., float]) -> None:
    """Answers the command line SCENE SAMPLES OUTPUT.exr [WORD...]. `render` gives the seconds that tracing took."""
    file, samples, output, *words = sys.argv[1:]
    scene = read(Path(file))
    seconds = render(scene, int(samples), output, *words)
    print()  # ends whatever the renderer logged
    print(json.dumps({"width": scene.film["width"], "height": scene.film["height"], "render_seconds": seconds}))
