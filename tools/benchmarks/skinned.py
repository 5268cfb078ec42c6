"""A tube that two joints bend for a second, as a GLB."""

import json
import math
import struct
from array import array
from pathlib import Path
from typing import Any

AROUND = 50


def write_skinned_tube(file: Path, triangles: int, radius: float = 0.1) -> None:
    rings = triangles // (2 * AROUND)
    data = bytearray()
    accessors: list[dict[str, Any]] = []
    views: list[dict[str, int]] = []

    def add(code: str, kind: str, rows: list[Any]) -> int:
        values = array(code, (value for row in rows for value in row)).tobytes()
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(values)})
        data.extend(values)
        component = {"f": 5126, "I": 5125, "H": 5123}[code]
        accessors.append({"bufferView": len(views) - 1, "componentType": component, "count": len(rows), "type": kind})
        return len(accessors) - 1

    points = [(ring / rings, 2 * math.pi * step / AROUND) for ring in range(rings + 1) for step in range(AROUND)]
    sides = [(corner, corner - corner % AROUND + (corner + 1) % AROUND) for corner in range(rings * AROUND)]
    attributes = {
        "POSITION": add("f", "VEC3", [(radius * math.sin(a), y, radius * math.cos(a)) for y, a in points]),
        "NORMAL": add("f", "VEC3", [(math.sin(a), 0, math.cos(a)) for _, a in points]),
        "JOINTS_0": add("H", "VEC4", [(0, 1, 0, 0)] * len(points)),
        "WEIGHTS_0": add("f", "VEC4", [(1 - y, y, 0, 0) for y, _ in points]),
    }
    indices = add(
        "I", "SCALAR", [(index,) for a, b in sides for index in (a, b, b + AROUND, a, b + AROUND, a + AROUND)]
    )
    bend = {"input": add("f", "SCALAR", [(0,), (1,)]), "output": add("f", "VEC4", [(0, 0, 0, 1), (0.6, 0, 0, 0.8)])}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [{"mesh": 0, "skin": 0}, {}, {}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": indices}]}],
        "skins": [{"joints": [1, 2]}],
        "animations": [{"samplers": [bend], "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
