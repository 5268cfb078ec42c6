"""Writes one of the release suite's scenes as FOLDER/NAME.json. It needs only the standard library.

usage, from tools/: python3 -m benchmarks.release.generate FOLDER NAME SCALE
"""

import json
import math
import random
import sys
from array import array
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from benchmarks import large_scenes
from benchmarks.large_scenes import Point, Section
from benchmarks.png import write_png
from benchmarks.product import ROOT

MAP = ROOT / "assets" / "sky.exr"
FLOAT, UNSIGNED_INT = 5126, 5125
#: The lowest red, green and blue of a texture for each role.
COLOUR, METALLIC_ROUGHNESS, NORMAL, EMISSION = (170, 90, 60), (0, 80, 0), (112, 112, 224), (0, 0, 0)


def write_grain(file: Path, size: int, lowest: tuple[int, int, int]) -> None:
    """Each row is one run of noise, shifted. The file's name seeds it, so no two textures are alike."""
    noise = random.Random(file.name)
    run = bytes(value + noise.randrange(32) for _ in range(2 * size) for value in lowest)
    starts = (3 * noise.randrange(size) for _ in range(size))
    write_png(file, size, (run[start : start + 3 * size] for start in starts))


def ring_arrays(columns: int) -> tuple[list[Point], list[Point], list[Point], list[Point]]:
    """Positions, normals, texture coordinates and triangles. The vertices on the texture's seams come twice."""
    rows = 2 * columns
    angles = [(math.tau * i / rows, math.tau * j / columns) for i in range(rows) for j in range(columns)]
    points = [large_scenes.bumpy_ring(u, v) for u, v in angles]
    normals = list(large_scenes.grid_normals(points, rows, columns))
    places = [(i, j) for i in range(rows + 1) for j in range(columns + 1)]
    sources = [i % rows * columns + j % columns for i, j in places]
    triangles: list[Point] = []
    for here in (i * (columns + 1) + j for i in range(rows) for j in range(columns)):
        after = here + columns + 1
        triangles += (here, here + 1, after + 1), (here, after + 1, after)
    uvs: list[Point] = [(i / rows, j / columns) for i, j in places]
    return [points[k] for k in sources], [normals[k] for k in sources], uvs, triangles


def write_rings(file: Path, columns: int, materials: Sequence[Section], images: Sequence[str]) -> None:
    """A glTF with a ring for each material, one above another."""
    points, normals, uvs, triangles = ring_arrays(columns)
    data = b""
    views: list[Section] = []
    accessors: list[Section] = []
    for rows, kind in (points, "VEC3"), (normals, "VEC3"), (uvs, "VEC2"), (triangles, "SCALAR"):
        code, component, count = ("I", UNSIGNED_INT, 3 * len(rows)) if kind == "SCALAR" else ("f", FLOAT, len(rows))
        packed = array(code, chain.from_iterable(rows)).tobytes()
        accessors.append({"bufferView": len(views), "componentType": component, "type": kind, "count": count})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data += packed
    axes = [array("f", values) for values in zip(*points, strict=True)]
    accessors[0] |= {"min": list(map(min, axes)), "max": list(map(max, axes))}
    file.with_suffix(".bin").write_bytes(data)
    ring = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": file.with_suffix(".bin").name, "byteLength": len(data)}],
        "bufferViews": views,
        "accessors": accessors,
        "images": [{"uri": name} for name in images],
        "textures": [{"source": index} for index in range(len(images))],
        "materials": [material | {"doubleSided": True} for material in materials],
        "meshes": [{"primitives": [ring | {"material": index}]} for index in range(len(materials))],
        "nodes": [{"mesh": index, "translation": [0, 1.8 * index, 0]} for index in range(len(materials))],
    }
    file.write_text(json.dumps(model), encoding="utf-8")


def textured_material(first_texture: int) -> Section:
    colour, metallic_roughness, normal = ({"index": first_texture + role} for role in range(3))
    return {
        "pbrMetallicRoughness": {"baseColorTexture": colour, "metallicRoughnessTexture": metallic_roughness},
        "normalTexture": normal,
    }


def write_textures(scene: Path, size: int, roles: Sequence[tuple[int, int, int]]) -> list[str]:
    names = [f"{scene.stem}-{index}.png" for index in range(len(roles))]
    for name, lowest in zip(names, roles, strict=True):
        write_grain(scene.with_name(name), size, lowest)
    return names


def write_model_scene(scene: Path, suffix: str) -> None:
    large_scenes.write_scene(scene, MAP, [{"type": "mesh", "file": scene.with_suffix(suffix).name}])


def side(full: int, scale: float) -> int:
    return max(4, round(full * math.sqrt(scale)))


def textured(scene: Path, scale: float) -> None:
    images = write_textures(scene, side(1024, scale), [COLOUR, METALLIC_ROUGHNESS, NORMAL])
    write_rings(scene.with_suffix(".gltf"), side(192, scale), [textured_material(0)], images)
    write_model_scene(scene, ".gltf")


def eight_textures(scene: Path, scale: float) -> None:
    images = write_textures(scene, side(4096, scale), [COLOUR, METALLIC_ROUGHNESS, NORMAL, EMISSION] * 2)
    glows = {first: {"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": first + 3}} for first in (0, 4)}
    materials = [textured_material(first) | glow for first, glow in glows.items()]
    write_rings(scene.with_suffix(".gltf"), 16, materials, images)
    write_model_scene(scene, ".gltf")


def groups(scene: Path, scale: float) -> None:
    """An OBJ in which each group is one square, with a material that no other has."""
    count = max(1, round(100_000 * scale))
    across = math.isqrt(count)
    obj = [f"mtllib {scene.stem}.mtl"]
    mtl: list[str] = []
    for index in range(count):
        row, column = divmod(index, across)
        obj += f"g part{index}", f"usemtl paint{index}"
        for x, z in (0, 0), (0, 0.9), (0.9, 0.9), (0.9, 0):
            obj.append(f"v {4 * (column + x) / across - 2:.6f} 1 {4 * (row + z) / across - 2:.6f}")
        obj.append("f -4 -3 -2 -1")
        mtl += f"newmtl paint{index}", f"Kd {index / count:.6f} {column / across:.6f} 0.5"
    for suffix, lines in (".obj", obj), (".mtl", mtl):
        scene.with_suffix(suffix).write_text("\n".join(lines) + "\n", encoding="utf-8")
    write_model_scene(scene, ".obj")


def spheres(scene: Path, scale: float) -> None:
    count = max(1, round(100_000 * scale))
    large_scenes.write_spheres(scene.parent, MAP, count)
    scene.with_stem(f"spheres-{count}").rename(scene)


def triangles(scene: Path, scale: float) -> None:
    count = round(1_000_000 * scale)
    large_scenes.write_triangles(scene.parent, MAP, count)
    scene.with_stem(f"triangles-{count}").rename(scene)


WRITERS: dict[str, Callable[[Path, float], None]] = {
    writer.__name__: writer for writer in (textured, eight_textures, groups, spheres, triangles)
}

if __name__ == "__main__":
    folder, name, scale = sys.argv[1:]
    WRITERS[name](Path(folder) / f"{name}.json", float(scale))
