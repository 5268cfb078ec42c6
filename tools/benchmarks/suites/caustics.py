"""What the default estimator costs beside an earlier release, and how its error and memory go with the samples."""

from argparse import ArgumentParser
from dataclasses import replace

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.efficiency import scenes
from benchmarks.job import Job
from benchmarks.release import speed
from benchmarks.release.pair import make_pair
from benchmarks.table import Table

NAMES = (*scenes.SUN_SCENES, "matte", "clay/FlightHelmet", "clay/SheenChair", "clay/ToyCar")
FEW_SAMPLES = 64


def sample_time(context: Context, names: list[str]) -> Table:
    size = context.options.speed_size
    pair = make_pair(context).with_options("--size", size)
    caption = f"Nanoseconds of render time a sample, at {size}."
    table = Table("Time of a sample", caption, ["scene", "samples", *speed.RATIOS])
    for name in names:
        row = speed.measure(pair, scenes.optional_file(name), lambda timing: 1000 / timing.megasamples_per_second)
        table.add(name, *row)
    return table


def error_and_peak(context: Context, name: str, job: Job) -> tuple[float, float]:
    """Without a reference, the error is half of that between two seeds."""
    peak = context.product.render(job, context.output, "--seed", "1").usage.peak_mebibytes
    if name in scenes.SUN_SCENES:
        other, share = scenes.reference(name), 1.0
    else:
        other, share = context.output.with_stem("other"), 0.5
        context.product.render(job, other, "--seed", "2")
    report, _ = packages.run("efficiency.score", other, context.output)
    return share * report["errors"][0]["error"], peak


def convergence(context: Context, names: list[str]) -> Table:
    packages.install()
    options = context.options
    context = replace(context, product=replace(context.product, options=tuple(options.new_options)))
    counts, film = (FEW_SAMPLES, options.many_samples), scenes.film(options.shrink)
    errors_at, peaks_at = ([f"{figure} at {count:,}" for count in counts] for figure in ("error", "peak MiB"))
    caption = f"Relative MSE of one seed at {film['width']} × {film['height']}, with no pixel left out."
    table = Table("More samples", caption, ["scene", *errors_at, "first ÷ second", *peaks_at])
    for name in names:
        scene = scenes.stage(name, context.scratch / "caustics", options.shrink)
        context.product.render(Job(scene, FEW_SAMPLES), context.output)  # so that no peak is the compiler's
        errors, peaks = zip(*(error_and_peak(context, name, Job(scene, count)) for count in counts), strict=True)
        table.add(name, *errors, errors[0] / errors[1], *peaks)
    return table


MEASURES = {"time": sample_time, "convergence": convergence}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("caustics").add_argument
    add("--measures", nargs="+", choices=MEASURES, default=list(MEASURES), help="default: both")
    add("--many-samples", type=int, default=4096, metavar="N", help=f"to set beside {FEW_SAMPLES}; default: 4096")


def run(context: Context) -> list[Table]:
    names, skipped = scenes.available(context.chosen_scenes(NAMES))
    tables = [MEASURES[measure](context, names) for measure in context.options.measures]
    return [replace(table, caption=" ".join([table.caption, *skipped])) for table in tables]
