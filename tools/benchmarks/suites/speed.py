"""Samples a second of every form of the kernels and of Cycles, render time only."""

from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks.context import Context
from benchmarks.job import Job, Timing
from benchmarks.peers import cycles
from benchmarks.table import Table

Render = Callable[[Job], Timing]

SECONDS_A_RUN = 1.0
#: Cycles begins with short launches, and needs longer to reach its pace.
CYCLES_SECONDS_A_RUN = 3.0


def job_of_about(seconds: float, context: Context, render: Render) -> Job:
    """As many samples as take about `seconds`. The first run only warms the caches."""
    render(Job(context.scene, samples=1))
    trial = render(Job(context.scene, samples=4))
    while trial.render_seconds < seconds / 4:
        trial = render(Job(context.scene, trial.samples * 4))
    return Job(context.scene, 4 * max(1, round(trial.samples * seconds / trial.render_seconds / 4)))


def product_with(context: Context, *options: str) -> Render:
    return lambda job: context.product.render(job, context.output, *options)


def run(context: Context) -> list[Table]:
    default = context.product.render(Job(context.scene, samples=1), context.output)
    renders = {f"default ({default.lanes} lanes, {default.texture})": product_with(context)}
    for lanes in "1", "8", "16":
        for texture in "image", "buffer":
            options = ("--lanes", lanes, "--texture", texture)
            renders[f"`{' '.join(options)}`"] = product_with(context, *options)
    jobs = {name: job_of_about(SECONDS_A_RUN, context, render) for name, render in renders.items()}
    caption = f"{context.scene.name}, {default.width} × {default.height}, on {default.device}. Render time only."
    if peer := cycles.version():
        renders[peer] = partial(cycles.render, output=context.output)
        jobs[peer] = job_of_about(CYCLES_SECONDS_A_RUN, context, renders[peer])
    else:
        caption += f" {cycles.MISSING}"

    # In turns, so that a machine whose speed drifts treats all alike.
    rounds = [{name: render(jobs[name]) for name, render in renders.items()} for _ in range(context.repeats)]
    speeds = {name: median(timings[name].megasamples_per_second for timings in rounds) for name in renders}
    table = Table("Speed", caption, ["renderer", "samples", "million samples a second", "default ÷ this"])
    for name, speed in speeds.items():
        table.add(name, jobs[name].samples, speed, next(iter(speeds.values())) / speed)
    return [table]
