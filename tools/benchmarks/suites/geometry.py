"""A million spheres and a million triangles beside Cycles, and what more spheres cost."""

import sys
from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

from benchmarks.context import Context
from benchmarks.job import Job, Timing
from benchmarks.peers import cycles
from benchmarks.process import measure
from benchmarks.product import ROOT
from benchmarks.table import Table

FEW, MANY, MOST = 1_000, 100_000, 1_000_000
SECONDS_A_RUN = 3.0
MAP = ROOT / "assets" / "sky.exr"


@dataclass(frozen=True)
class Figures:
    megasamples_per_second: float
    seconds_to_first_sample: float
    peak_mebibytes: float


def write_scenes(folder: Path) -> None:
    """In a process of its own, since a child's peak memory is never reported as less than its parent's."""
    counts = ["--spheres", str(FEW), str(MANY), str(MOST), "--triangles", str(MOST)]
    command = [sys.executable, "-m", "benchmarks.large_scenes", str(folder), str(MAP), *counts]
    measure(command, {"PYTHONPATH": str(ROOT / "tools")})


def overhead(timing: Timing) -> float:
    return timing.usage.wall_seconds - timing.render_seconds


def measure_scene(context: Context, render: Callable[[Job], Timing], scene: Path) -> Figures:
    first = steady = context.median(lambda: render(Job(scene, samples=1)), key=overhead)
    # One sample says little about a GPU's pace, so the count may have to grow twice.
    while steady.render_seconds < SECONDS_A_RUN / 2:
        job = Job(scene, min(round(steady.samples * SECONDS_A_RUN / steady.render_seconds), 256 * steady.samples))
        steady = context.median(partial(render, job), key=lambda timing: timing.render_seconds)
    return Figures(steady.megasamples_per_second, overhead(first), steady.usage.peak_mebibytes)


def beside_cycles(context: Context, setting: str, ours: dict[str, Figures]) -> Table:
    peer = cycles.version()
    caption = f"{setting} The time to the first sample is a whole run at one sample, less its render time. "
    caption += "We read JSON and PLY; Cycles is given raw arrays, with spheres as points." if peer else cycles.MISSING
    columns = ["scene", "renderer", "million samples a second", "seconds to the first sample", "peak MiB"]
    table = Table("Large scenes", caption, columns)
    for kind, figures in ours.items():
        name, mine = f"{MOST:,} {kind}", astuple(figures)
        table.add(name, "ibl-render", *mine)
        if peer:
            scene = context.scratch / f"{kind}-{MOST}.cycles.json"
            theirs = astuple(measure_scene(context, partial(cycles.render, output=context.output), scene))
            table.add(name, peer, *theirs)
            table.add(name, "ours ÷ Cycles", *(a / b for a, b in zip(mine, theirs, strict=True)))
    return table


def growth(setting: str, clouds: dict[int, Figures]) -> Table:
    caption = f"{setting} Whatever their number, the spheres fill the same share of one box."
    table = Table("More spheres", caption, ["spheres", "million samples a second", f"time a sample ÷ {FEW:,}'s"])
    for count, figures in clouds.items():
        speed = figures.megasamples_per_second
        table.add(f"{count:,}", speed, clouds[FEW].megasamples_per_second / speed)
    return table


def run(context: Context) -> list[Table]:
    write_scenes(context.scratch)
    render = partial(context.product.render, output=context.output)

    def measure_ours(name: str) -> Figures:
        scene = context.scratch / f"{name}.json"
        render(Job(scene, samples=1))  # compiles this scene's kernels
        return measure_scene(context, render, scene)

    film = render(Job(context.scratch / f"spheres-{FEW}.json", samples=1))
    setting = f"{film.width} × {film.height}, warm cache, on {film.device}."
    clouds = {count: measure_ours(f"spheres-{count}") for count in (FEW, MANY, MOST)}
    largest = {"spheres": clouds[MOST], "triangles": measure_ours(f"triangles-{MOST}")}
    return [beside_cycles(context, setting, largest), growth(setting, clouds)]
