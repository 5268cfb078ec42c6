"""Time to equal error, beside Cycles, Mitsuba 3 and LuxCore. The first run takes over an hour."""

import argparse
import json
from pathlib import Path

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.efficiency import renderers, scenes
from benchmarks.efficiency.race import SAMPLE_COUNTS, Result, race
from benchmarks.efficiency.renderers import RIVALS
from benchmarks.job import Job
from benchmarks.table import Cell, Table, format_cell

Results = dict[str, list[Result]]


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("efficiency")
    group.add_argument("--peers", nargs="*", choices=RIVALS, default=RIVALS, help="for equal_time too; default: all")
    group.add_argument("--converged", type=int, default=4096, metavar="N", help="our samples; default: 4096")
    group.add_argument("--peers-converged", type=int, default=1024, metavar="N", help="theirs; default: 1024")
    group.add_argument("--plot", type=Path, metavar="FILE", help="plot error against time to this .svg or .png")


def race_on(name: str, entrants: list[renderers.Renderer], context: Context) -> list[Result]:
    options = context.options
    scene = scenes.stage(name, context.scratch / "efficiency")
    pictures = {}
    for entrant in entrants:
        if not entrant.is_peer:
            entrant.render(Job(scene, samples=1), context.output)  # compiles this scene's kernels
        samples = options.peers_converged if entrant.is_peer else options.converged
        given = name in scenes.SUN_SCENES
        pictures[entrant] = scenes.reference(name) if given else renderers.converged(entrant, scene, samples)
    return race(scene, pictures, context.repeats)


def lead(ours: Result, theirs: Result) -> Cell:
    ratio = ours.points[-1].efficiency / theirs.points[-1].efficiency
    return ratio if ratio >= 1 else f"**{format_cell(ratio)}, the peer wins**"


def tabulate(results: Results, notes: list[str]) -> list[Table]:
    caption = f"{scenes.FILM['width']} × {scenes.FILM['height']} at {SAMPLE_COUNTS[-1]} samples."
    columns = ["relative MSE", "trimmed", "render seconds", "efficiency", "ours ÷ this"]
    main = Table("Time to equal error", " ".join([caption, *notes]), ["scene", "renderer", *columns])
    columns = ["converged mean, % from ours", "million samples a second", "seconds to the file"]
    details = Table("The same renders", caption, ["scene", "renderer", *columns, "peak MiB"])
    for scene, (ours, *peers) in results.items():
        for result in ours, *peers:
            names, last = (scene, result.renderer.name), result.points[-1]
            main.add(*names, last.error, last.trimmed_error, last.seconds, last.efficiency, lead(ours, result))
            offset = f"{100 * (result.converged_mean / ours.converged_mean - 1):+.2f}"
            usage = last.timing.usage.wall_seconds, last.timing.usage.peak_mebibytes
            details.add(*names, None if scene in scenes.SUN_SCENES else offset, last.megasamples_per_second, *usage)
    return [main, details]


def plot(results: Results, picture: Path) -> None:
    curves = {
        scene: {result.renderer.name: [(point.seconds, point.error) for point in result.points] for result in some}
        for scene, some in results.items()
    }
    packages.run("efficiency.plot", json.dumps(curves), picture)


def run(context: Context) -> list[Table]:
    options = context.options
    names, skipped = scenes.available(context.chosen_scenes(scenes.NAMES))
    entrants, missing = renderers.entrants(context.product, options.peers)
    results = {name: race_on(name, entrants, context) for name in names}
    if options.plot and results:
        plot(results, options.plot)
    return tabulate(results, skipped + missing)
