"""Holds the layering of renderer/: a folder includes only itself and the folders listed before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

WITHOUT_OPENCL = ["include", "core", "image", "scene", "model", "loader", "prepare"]
LAYERS = [*WITHOUT_OPENCL, "device", "compute", "render", "post", "analysis", "report", "job", "api"]
INCLUDED_FOLDER = re.compile(r'\s*#\s*include\s*["<](?:\.\./)*(\w+)/')


def faults(file: Path) -> Iterator[str]:
    layer = file.parts[1]
    if layer not in LAYERS:
        yield f"{file}: {layer} has no place among the layers in {__file__}"
        return
    forbidden = LAYERS[LAYERS.index(layer) + 1 :] + (["CL", "OpenCL"] if layer in WITHOUT_OPENCL else [])
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1):
        if (included := INCLUDED_FOLDER.match(line)) and included[1] in forbidden:
            yield f"{file}:{number}: {layer}/ may not depend on {included[1]}/"


if __name__ == "__main__":
    found = [fault for file in map(Path, sys.argv[1:]) if file.parts[0] == "renderer" for fault in faults(file)]
    sys.exit("\n".join(found) or None)
