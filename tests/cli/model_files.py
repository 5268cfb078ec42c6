"""Writes small models, textures and maps. Stored hashes depend on every value here, so add and do not change."""

import base64
import json

import numpy as np
import OpenImageIO

ACESCG = (0.713, 0.293, 0.165, 0.830, 0.128, 0.044, 0.32168, 0.33767)
FLOAT, UNSIGNED_SHORT = 5126, 5123
NEAREST, CLAMP, MIRROR = 9728, 33071, 33648
CARD = {
    "POSITION": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]],
    "NORMAL": [[0, 0, 1]] * 4,
    "TANGENT": [[1, 0, 0, 1]] * 4,
    "TEXCOORD_0": [[0, 1], [1, 1], [1, 0], [0, 0]],
    "TEXCOORD_1": [[0, 2], [2, 2], [2, 0], [0, 0]],
    "COLOR_0": [[1, 0.5, 0.25, 1], [0.5, 1, 0.25, 0.5], [0.25, 0.5, 1, 1], [1, 1, 1, 0.75]],
}
PLAIN = ("POSITION", "TEXCOORD_0")


def write_image(path, pixels, primaries=()):
    """Bytes stay bytes, and anything else becomes floats."""
    pixels = np.asarray(pixels)
    is_bytes = pixels.dtype == np.uint8
    spec = OpenImageIO.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], "uint8" if is_bytes else "float")
    spec.attribute("oiio:UnassociatedAlpha", 1)
    if primaries:
        spec.attribute("chromaticities", "float[8]", primaries)
    output = OpenImageIO.ImageOutput.create(str(path))
    stored = np.ascontiguousarray(pixels, np.uint8 if is_bytes else np.float32)
    assert output.open(str(path), spec) and output.write_image(stored), output.geterror()
    output.close()


def pattern(width, height, channels, seed):
    """Bytes that differ from texel to texel, and are the same with any NumPy."""
    values = (np.arange(width * height * channels) * 37 + seed * 59 + 11) % 256
    return values.astype(np.uint8).reshape(height, width, channels)


def card(material=None, attributes=PLAIN):
    """A primitive for `write_gltf`: a square of side 2 that faces +Z."""
    primitive = {"attributes": {name: list(CARD).index(name) for name in attributes}, "indices": len(CARD)}
    return primitive if material is None else primitive | {"material": material}


def write_gltf(path, materials, images=(), **sections):
    """A card for each material and a texture for each image, unless `sections` replace those."""
    data, views, accessors = b"", [], []
    for values in [*(np.array(rows, "<f4") for rows in CARD.values()), np.array([0, 1, 2, 0, 2, 3], "<u2")]:
        form = (FLOAT, f"VEC{values.shape[1]}") if values.ndim == 2 else (UNSIGNED_SHORT, "SCALAR")
        accessors.append({"bufferView": len(views), "componentType": form[0], "type": form[1], "count": len(values)})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        data += values.tobytes()
    accessors[0] |= {"min": [-1, -1, 0], "max": [1, 1, 0]}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data), "uri": uri}],
        "bufferViews": views,
        "accessors": accessors,
        "images": [{"uri": name} for name in images],
        "textures": [{"source": index} for index in range(len(images))],
        "materials": materials,
        "meshes": [{"primitives": [card(index)]} for index in range(len(materials))],
        "nodes": [{"mesh": index, "translation": [2 * index, 0, 0]} for index in range(len(materials))],
    } | sections
    path.write_text(json.dumps({key: value for key, value in model.items() if value}) + "\n", encoding="utf-8")
