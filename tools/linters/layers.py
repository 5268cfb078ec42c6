"""Holds the layering: a folder of renderer/ includes only itself and the folders listed before it, and the program
and the Python module only the public headers and core/."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

WITHOUT_OPENCL = ["include", "core", "image", "scene", "model", "relief", "loader", "prepare"]
WITH_OPENCL = ["device", "compute", "render", "post", "drawing", "inspect", "compare", "bake", "report", "job", "api"]
LAYERS = [*WITHOUT_OPENCL, *WITH_OPENCL]
OPENCL = ["CL", "OpenCL"]
#: Starting copies of itself and catching a driver's crash. No library may do those to its host, so they are not public.
FOR_THE_PROCESS = ('#include "device/build_helper.hpp"', '#include "device/driver_crash.hpp"')
INCLUDED_FOLDER = re.compile(r'\s*#\s*include\s*["<](?:\.\./)*(\w+)/')


def forbidden_includes(file: Path, layer: str, forbidden: list[str]) -> Iterator[str]:
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1):
        if layer == "cli" and line in FOR_THE_PROCESS:
            continue
        if (included := INCLUDED_FOLDER.match(line)) and included[1] in forbidden:
            yield f"{file}:{number}: {layer}/ may not depend on {included[1]}/"


def faults(file: Path) -> Iterator[str]:
    if file.parts[:2] in (("tools", "cli"), ("tools", "python")):
        inner = [layer for layer in LAYERS if layer != "core"]
        yield from forbidden_includes(file, file.parts[1], [*inner, *OPENCL, "renderer", "shared"])
    elif file.parts[0] == "renderer":
        layer = file.parts[1]
        if layer not in LAYERS:
            yield f"{file}: {layer} has no place among the layers in {__file__}"
            return
        later = LAYERS[LAYERS.index(layer) + 1 :]
        yield from forbidden_includes(file, layer, later + (OPENCL if layer in WITHOUT_OPENCL else []))


if __name__ == "__main__":
    found = [fault for file in map(Path, sys.argv[1:]) for fault in faults(file)]
    sys.exit("\n".join(found) or None)
