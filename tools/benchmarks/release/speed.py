"""Samples a second of the two programs, and their time to build kernels."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.job import Job, Timing
from benchmarks.product import ROOT, Product
from benchmarks.release.pair import Pair
from benchmarks.suites.speed import job_of_about
from benchmarks.suites.startup import render_cold
from benchmarks.table import Cell, Table

RATIOS = ["earlier", "new", "new ÷ earlier", "least", "most"]


def ratios(earlier: list[float], new: list[float]) -> list[Cell]:
    """The ratio is the median of those of neighbouring runs."""
    each = [b / a for a, b in zip(earlier, new, strict=True)]
    return [median(earlier), median(new), f"{median(each):.3f}", f"{min(each):.3f}", f"{max(each):.3f}"]


def optional_or_example(pair: Pair, optional: str, example: str) -> Path:
    return next(iter(pair.optional_scenes(optional)), ROOT / "scenes" / example)


def balls(pair: Pair) -> Path:
    return optional_or_example(pair, "scenes/balls.json", "reference-balls.json")


def measure(pair: Pair, scene: Path, figure: Callable[[Timing], float]) -> list[Cell]:
    """The samples of a run of about `--seconds`, then the RATIOS of a figure."""
    context = replace(pair.context, scene=scene)
    job = job_of_about(context.options.seconds, context, lambda trial: pair.earlier.render(trial, context.output))
    pair.new.render(Job(scene, samples=4), context.output)
    figures = pair.in_turns(lambda product: figure(product.render(job, context.output)))
    return [job.samples, *ratios(*figures)]


def run(pair: Pair) -> Table:
    options = pair.context.options
    scenes = [
        balls(pair),
        optional_or_example(pair, "sun/chart.json", "material-chart.json"),
        *pair.optional_scenes("clay/*.json"),
        pair.generated_scene("textured"),
        pair.generated_scene("spheres"),
    ]
    caption = f"Million samples a second at {options.speed_size}, render time only."
    table = Table("Speed", caption, ["scene", "lanes", "samples", *RATIOS])
    sized = pair.with_options("--size", options.speed_size)
    for lanes in options.lanes or [None]:
        for scene in scenes:
            sides = sized.with_options("--lanes", lanes) if lanes else sized
            row = measure(sides, scene, lambda timing: timing.megasamples_per_second)
            table.add(scene.stem, lanes or "default", *row)
    return table


def cold_builds(pair: Pair) -> Table:
    def seconds(scene: Path) -> list[Cell]:
        def cold_run(product: Product) -> float:
            return render_cold(replace(pair.context, product=product), Job(scene, samples=4)).usage.wall_seconds

        return ratios(*pair.in_turns(cold_run))

    caption = "Seconds of a whole run at four samples, with empty caches."
    table = Table("Cold build", caption, ["scene", *RATIOS])
    for scene in balls(pair), pair.generated_scene("textured"):
        table.add(scene.stem, *seconds(scene))
    return table
