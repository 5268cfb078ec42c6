"""Writes the geometry suite's scenes, the same every time. It needs only the standard library.

usage, from tools/: python3 -m benchmarks.large_scenes FOLDER MAP [--spheres N ...] [--triangles N ...]

Beside each NAME.json goes NAME.cycles.json: the same scene with its geometry in raw arrays, Blender's fastest input.
"""

import argparse
import json
import math
import random
import struct
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

Point = tuple[float, ...]
Section = dict[str, object]

MATERIALS = {
    "grey": {"type": "diffuse", "color": 0.6},
    "blue": {"type": "diffuse", "color": [0.1, 0.25, 0.7]},
    "red": {"type": "pbr", "color": [0.7, 0.05, 0.04], "roughness": 0.3},
    "gold": {"type": "pbr", "color": [1, 0.77, 0.34], "metallic": 1, "roughness": 0.3},
}
CLOUD_LOW, CLOUD_HIGH = (-2, 0.2, -2), (2, 2.2, 2)
#: The share of the cloud's box that its spheres fill, whatever their number.
FILLED = 0.05


def write_scene(file: Path, environment: Path, objects: Sequence[Section]) -> None:
    scene = {
        "camera": {"position": [3.2, 4, 6.4], "target": [0, 0.9, 0], "fov": 32},
        "film": {"width": 320, "height": 180},
        "render": {"max_bounces": 8},
        "environment": {"file": str(environment.resolve())},
        "materials": MATERIALS,
        "objects": [{"type": "plane", "material": {"type": "diffuse", "color": 0.4}}, *objects],
    }
    file.write_text(json.dumps(scene, separators=(",", ":")), encoding="utf-8")


def write_array(file: Path, typecode: str, rows: Sequence[Point]) -> str:
    file.write_bytes(array(typecode, chain.from_iterable(rows)).tobytes())
    return file.name


def write_spheres(folder: Path, environment: Path, count: int) -> None:
    stem, uniform = f"spheres-{count}", random.Random(count).uniform
    spans = list(zip(CLOUD_LOW, CLOUD_HIGH, strict=True))
    volume = FILLED * math.prod(high - low for low, high in spans) / count
    radius = round(math.pow(volume * 3 / (4 * math.pi), 1 / 3), 5)
    centers = [tuple(round(uniform(*span), 4) for span in spans) for _ in range(count)]
    groups: list[Section] = []
    packed: list[Section] = []
    for index, material in enumerate(MATERIALS):
        some = centers[index :: len(MATERIALS)]
        spheres = [{"type": "sphere", "center": center, "radius": radius} for center in some]
        groups.append({"type": "group", "material": material, "objects": spheres})
        points = write_array(folder / f"{stem}.{material}.points", "f", some)
        packed.append({"type": "packed_spheres", "material": material, "points": points, "radius": radius})
    write_scene(folder / f"{stem}.json", environment, groups)
    write_scene(folder / f"{stem}.cycles.json", environment, packed)


def bumpy_ring(u: float, v: float) -> Point:
    """A torus on the floor: u is the angle around its hole, and v the angle around its tube."""
    tube = 0.75 + 0.1 * math.sin(9 * u) * math.sin(5 * v) + 0.02 * math.sin(60 * u) * math.sin(24 * v)
    reach = 1.8 + tube * math.cos(v)
    return reach * math.cos(u), 0.9 + tube * math.sin(v), reach * math.sin(u)


def grid_normals(points: Sequence[Point], rows: int, columns: int) -> Iterator[Point]:
    for row in range(rows):
        before, here, after = ((row + step) % rows * columns for step in (-1, 0, 1))
        for column in range(columns):
            a, b = points[here + (column + 1) % columns], points[here + (column - 1) % columns]
            c, d = points[after + column], points[before + column]
            vx, vy, vz, ux, uy, uz = a[0] - b[0], a[1] - b[1], a[2] - b[2], c[0] - d[0], c[1] - d[1], c[2] - d[2]
            x, y, z = vy * uz - vz * uy, vz * ux - vx * uz, vx * uy - vy * ux
            length = math.hypot(x, y, z)
            yield x / length, y / length, z / length


def grid_triangles(rows: int, columns: int) -> Iterator[Point]:
    for row in range(rows):
        here, after = row * columns, (row + 1) % rows * columns
        for column in range(columns):
            beside = (column + 1) % columns
            yield here + column, here + beside, after + beside
            yield here + column, after + beside, after + column


def write_ply(file: Path, points: Sequence[Point], normals: Iterator[Point], triangles: Sequence[Point]) -> None:
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}"]
    header += [f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")]
    header += [f"element face {len(triangles)}", "property list uchar int vertex_indices", "end_header", ""]
    with file.open("wb") as stream:
        stream.write("\n".join(header).encode())
        stream.writelines(struct.pack("<6f", *point, *normal) for point, normal in zip(points, normals, strict=True))
        stream.writelines(struct.pack("<B3i", 3, *triangle) for triangle in triangles)


def write_triangles(folder: Path, environment: Path, count: int) -> None:
    """The count is rounded to four times a square."""
    stem, columns = f"triangles-{count}", max(3, round(math.sqrt(count) / 2))
    rows = 2 * columns
    points = [bumpy_ring(math.tau * i / rows, math.tau * j / columns) for i in range(rows) for j in range(columns)]
    triangles = list(grid_triangles(rows, columns))
    write_ply(folder / f"{stem}.ply", points, grid_normals(points, rows, columns), triangles)
    write_scene(folder / f"{stem}.json", environment, [{"type": "mesh", "material": "red", "file": f"{stem}.ply"}])
    packed: Section = {
        "type": "packed_mesh",
        "material": "red",
        "points": write_array(folder / f"{stem}.points", "f", points),
        "corners": write_array(folder / f"{stem}.corners", "i", triangles),
    }
    write_scene(folder / f"{stem}.cycles.json", environment, [packed])


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes FOLDER/spheres-N.json and FOLDER/triangles-N.json.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("map", type=Path)
    for kind in "spheres", "triangles":
        parser.add_argument(f"--{kind}", type=int, nargs="+", default=[], metavar="N")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for count in arguments.spheres:
        write_spheres(arguments.folder, arguments.map, count)
    for count in arguments.triangles:
        write_triangles(arguments.folder, arguments.map, count)


if __name__ == "__main__":
    main()
