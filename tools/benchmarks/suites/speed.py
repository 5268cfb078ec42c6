"""Samples a second of every kernel variant and of Cycles, render time only."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from benchmarks.context import Context
from benchmarks.job import Job, Timing
from benchmarks.peers import cycles
from benchmarks.product import ProductTiming
from benchmarks.table import Table

AnyTiming = TypeVar("AnyTiming", bound=Timing)

SECONDS_A_RUN = 1.0
#: Cycles begins with short launches, and needs longer to reach its pace.
CYCLES_SECONDS_A_RUN = 3.0


def steady_timing(context: Context, render: Callable[[Job], AnyTiming], seconds: float) -> AnyTiming:
    """Times as many samples as take about `seconds`. The first run only warms the caches."""
    render(Job(context.scene, samples=1))
    trial = render(Job(context.scene, samples=4))
    while trial.render_seconds < seconds / 8:
        trial = render(Job(context.scene, trial.samples * 8))
    job = Job(context.scene, max(4, round(trial.samples * seconds / trial.render_seconds)))
    return context.median(lambda: render(job), key=lambda timing: timing.render_seconds)


def time_product(context: Context, *options: str) -> ProductTiming:
    return steady_timing(context, lambda job: context.product.render(job, context.output, *options), SECONDS_A_RUN)


def run(context: Context) -> list[Table]:
    default = time_product(context)
    timings: dict[str, Timing] = {f"default ({default.lanes} lanes, {default.texture})": default}
    for lanes in "1", "8", "16":
        for texture in "image", "buffer":
            options = ("--lanes", lanes, "--texture", texture)
            timings[f"`{' '.join(options)}`"] = time_product(context, *options)
    caption = f"{context.scene.name}, {default.width} × {default.height}, on {default.device}. Render time only."
    if name := cycles.version():
        timings[name] = steady_timing(context, partial(cycles.render, output=context.output), CYCLES_SECONDS_A_RUN)
    else:
        caption += f" {cycles.MISSING}"

    table = Table("Speed", caption, ["renderer", "samples", "million samples a second", "default ÷ this"])
    for name, timing in timings.items():
        speed = timing.megasamples_per_second
        table.add(name, timing.samples, speed, default.megasamples_per_second / speed)
    return [table]
