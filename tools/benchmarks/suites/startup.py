"""Time and memory of a whole run at one sample, with a warm and a cold cache of kernels, beside Cycles."""

import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.context import Context
from benchmarks.job import Job, Timing
from benchmarks.peers import cycles
from benchmarks.product import ProductTiming
from benchmarks.table import Table


def wall_seconds(timing: Timing) -> float:
    return timing.usage.wall_seconds


def render_cold(context: Context, job: Job) -> ProductTiming:
    with tempfile.TemporaryDirectory(dir=context.scratch) as empty:
        return replace(context.product, cache=Path(empty), kernels=None).render(job, context.output)


def whole_runs(caption: str, timings: dict[str, Timing], peer: Timing | None) -> Table:
    table = Table("Start to finish", caption, ["renderer", "seconds", "÷ Cycles", "peak MiB", "memory ÷ Cycles"])
    for name, timing in timings.items():
        seconds, memory = timing.usage.wall_seconds, timing.usage.peak_mebibytes
        time_ratio = seconds / peer.usage.wall_seconds if peer else None
        table.add(name, seconds, time_ratio, memory, memory / peer.usage.peak_mebibytes if peer else None)
    return table


def cold_build(cold: ProductTiming, warm: ProductTiming, peer: Timing | None) -> Table:
    caption = "A driver may leave part of a build to the first launch, which only the second row includes."
    table = Table("Cold kernel build", caption, ["step", "seconds", "÷ Cycles' start-up"])
    steps = {
        "build, as reported": cold.build_seconds,
        "cold run less warm run": wall_seconds(cold) - wall_seconds(warm),
    }
    peer_seconds = wall_seconds(peer) - peer.render_seconds if peer else None
    if peer_seconds:
        steps["Cycles' start-up: its run less its render time"] = peer_seconds
    for name, seconds in steps.items():
        table.add(name, seconds, seconds / peer_seconds if peer_seconds else None)
    return table


def run(context: Context) -> list[Table]:
    job = Job(context.scene, samples=1)
    context.product.render(job, context.output)
    warm = context.median(lambda: context.product.render(job, context.output), key=wall_seconds)
    cold = context.median(lambda: render_cold(context, job), key=wall_seconds)
    timings: dict[str, Timing] = {"ibl-render, warm cache": warm, "ibl-render, cold cache": cold}
    caption = f"{context.scene.name}, {warm.width} × {warm.height}, one sample, on {warm.device}."
    peer = None
    if name := cycles.version():
        cycles.render(job, context.output)
        peer = timings[name] = context.median(lambda: cycles.render(job, context.output), key=wall_seconds)
    else:
        caption += f" {cycles.MISSING}"
    return [whole_runs(caption, timings, peer), cold_build(cold, warm, peer)]
