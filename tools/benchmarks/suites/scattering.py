"""A milky ball beside Mitsuba's volpath, and a wax model beside Cycles' random walk."""

import json
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.efficiency import scenes
from benchmarks.job import Job, Timing
from benchmarks.peers import cycles, mitsuba
from benchmarks.product import ROOT
from benchmarks.table import Table

Render = Callable[[Job, Path], Timing]
SAMPLES = 64
MILK = {"type": "glass", "scatter_color": [0.9, 0.8, 0.6], "attenuation_color": 0.37, "attenuation_distance": 0.1}
WAX = {
    "type": "pbr",
    "color": [0.88, 0.74, 0.45],
    "specular": 0,
    "subsurface": 1,
    "subsurface_radius": [0.08, 0.06, 0.04],
}


def stage(thing: dict[str, Any], file: Path) -> Path:
    scene = {
        "camera": {"position": [0, 1, 4], "target": [0, 0, 0], "fov": 30},
        "film": {"width": 160, "height": 160, "filter": "box"},
        "environment": {"file": str(ROOT / "assets" / "studio.exr")},
        "render": {},
        "objects": [thing],
    }
    file.write_text(json.dumps(scene), encoding="utf-8")
    return file


def measure(context: Context, scene: Path, render: Render) -> tuple[float, float, float]:
    """The seconds, the error between seeds and the light."""
    pictures = [scene.with_suffix(f".{seed}.exr") for seed in range(max(context.repeats, 2))]
    timings = [render(Job(scenes.reseeded(scene, seed), SAMPLES), file) for seed, file in enumerate(pictures)]
    spread = packages.run("efficiency.spread", *pictures)[0]
    return median(timing.render_seconds for timing in timings), spread["error"], spread["light"]


def run(context: Context) -> list[Table]:
    packages.install()
    races: list[tuple[str, dict[str, Any], str, Render]] = [
        ("milky ball", {"type": "sphere", "material": MILK}, mitsuba.version(), mitsuba.render)
    ]
    if blender := cycles.version():
        knot = {"type": "mesh", "file": str(ROOT / "assets" / "knot.ply"), "material": WAX}
        races.append(("wax knot", knot, blender, cycles.render))
    columns = [
        "scene",
        "rival",
        "our seconds",
        "its seconds",
        "our error",
        "its error",
        "our light ÷ its",
        "our efficiency ÷ its",
    ]
    table = Table("Scattering", f"{SAMPLES} samples at 160 × 160, with no pixel left out.", columns)
    for name, thing, rival, render in races:
        scene = stage(thing, context.scratch / "scattering.json")
        ours, theirs = measure(context, scene, context.product.render), measure(context, scene, render)
        table.add(
            name,
            rival,
            ours[0],
            theirs[0],
            ours[1],
            theirs[1],
            ours[2] / theirs[2],
            theirs[0] * theirs[1] / (ours[0] * ours[1]),
        )
    return [table]
