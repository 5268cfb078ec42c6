"""The error after equal time under a sun, beside our own `paths`, Cycles, Mitsuba 3 and LuxCore's two engines."""

from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.efficiency import renderers, scenes
from benchmarks.efficiency.renderers import Renderer
from benchmarks.job import Job, Timing
from benchmarks.table import Table

#: A trial that is shorter than this share of the time says too little about a renderer's pace.
SHORTEST_TRIAL = 0.05


@dataclass(frozen=True)
class Result:
    """Medians over the seeds."""

    renderer: Renderer
    samples: int
    seconds: float
    error: float
    trimmed: float
    light: float


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("equal_time").add_argument
    add("--time", type=float, default=10.0, metavar="SECONDS", help="of tracing, for each render; default: 10")


def trial(renderer: Renderer, scene: Path, context: Context) -> Timing:
    if not renderer.is_peer:
        renderer.render(Job(scene, samples=4), context.output)  # compiles this scene's kernels
    timing = renderer.render(Job(scene, samples=16), context.output)
    while timing.render_seconds < SHORTEST_TRIAL * context.options.time:
        timing = renderer.render(Job(scene, 4 * timing.samples), context.output)
    return timing


def score(renderer: Renderer, renders: dict[Path, Timing], reference: Path) -> Result:
    report, _ = packages.run("efficiency.score", reference, *renders)
    return Result(
        renderer,
        round(median(timing.samples for timing in renders.values())),
        median(timing.render_seconds for timing in renders.values()),
        *(median(errors[key] for errors in report["errors"]) for key in ("error", "trimmed", "light")),
    )


def race(name: str, entrants: list[Renderer], context: Context) -> list[Result]:
    """The renderers take turns, and each render's samples follow from the pace of the one before."""
    scene = scenes.stage(name, context.scratch / "equal_time", context.options.shrink)
    latest = {entrant: trial(entrant, scene, context) for entrant in entrants}
    renders: dict[Renderer, dict[Path, Timing]] = {entrant: {} for entrant in entrants}
    for seed in range(1, context.repeats + 1):
        for entrant in entrants:
            samples = max(1, round(context.options.time * latest[entrant].samples / latest[entrant].render_seconds))
            output = scene.with_suffix(f".{entrant.key}.{seed}.exr")
            latest[entrant] = renders[entrant][output] = entrant.render(
                Job(scenes.reseeded(scene, seed), samples), output
            )
    return [score(entrant, done, scenes.reference(name)) for entrant, done in renders.items()]


def run(context: Context) -> list[Table]:
    options = context.options
    names, skipped = scenes.available(context.chosen_scenes(scenes.SUN_SCENES))
    entrants, missing = renderers.entrants(context.product, options.peers)
    film = scenes.film(options.shrink)
    caption = f"About {options.time:g} s of tracing at {film['width']} × {film['height']}; seeds: {context.repeats}."
    columns = ["scene", "renderer", "samples", "seconds", "relative MSE", "trimmed", "light, % off", "ours ÷ this"]
    every = Table("Error at equal time", " ".join([caption, *skipped, *missing]), columns)
    caption = "The last column allows for unequal times, as if error fell in proportion."
    best = Table("Against the best peer", caption, ["scene", "peer", "our error ÷ its", "by error × seconds"])
    for name in names:
        ours, *rivals = race(name, entrants, context)
        for result in ours, *rivals:
            figures = result.samples, result.seconds, result.error, result.trimmed, f"{100 * (result.light - 1):+.2f}"
            every.add(name, result.renderer.name, *figures, ours.error / result.error)
        if peers := [result for result in rivals if result.renderer.is_peer]:
            peer = min(peers, key=lambda result: result.error)
            ratio = ours.error / peer.error
            best.add(name, peer.renderer.name, ratio, ratio * ours.seconds / peer.seconds)
    return [every, best] if best.rows else [every]
