"""Efficiency beside Mitsuba's on meshes and a chart, where like meets like. With a GPU for --device, beside OptiX."""

import json
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.efficiency import scenes
from benchmarks.job import Job, Timing
from benchmarks.peers import mitsuba
from benchmarks.table import Table

SCENES = (*scenes.CLAY_SCENES, "mesh", "sun/tableware", "sun/chart")
SAMPLES = 64
FILM_ON_GPU = {"width": 1920, "height": 1080}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("mitsuba").add_argument
    add("--estimator", choices=("auto", "paths"), default="auto", help="our render.caustics; default: auto")


def stage_alike(name: str, context: Context, on_gpu: bool) -> Path:
    file = scenes.stage(name, context.scratch / "mitsuba")
    scene = json.loads(file.read_text(encoding="utf-8"))
    scene["film"] |= {"filter": "box"} | (FILM_ON_GPU if on_gpu else {})
    file.write_text(json.dumps(scene), encoding="utf-8")
    return file


def race(name: str, context: Context, on_gpu: bool) -> list[float]:
    scene = stage_alike(name, context, on_gpu)
    estimator = f"render.caustics={context.options.estimator}"
    renderers: dict[str, Callable[[Job, Path], Timing]] = {
        "ours": lambda job, output: context.product.render(job, output, "--set", estimator),
        "theirs": partial(mitsuba.render, variant=mitsuba.ON_GPU if on_gpu else mitsuba.ON_CPU),
    }
    seeds = range(max(context.repeats, 2))
    pictures = {side: [scene.with_suffix(f".{side}.{seed}.exr") for seed in seeds] for side in renderers}
    turns = [
        [render(Job(scenes.reseeded(scene, seed), SAMPLES), pictures[side][seed]) for side, render in renderers.items()]
        for seed in seeds
    ]
    seconds = [median(timing.render_seconds for timing in timings) for timings in zip(*turns, strict=True)]
    ours, theirs = (packages.run("efficiency.spread", *pictures[side])[0] for side in renderers)
    figures = [*seconds, ours["light"] / theirs["light"]]
    for error in "error", "trimmed":
        figures += [ours[error], theirs[error], theirs[error] * seconds[1] / (ours[error] * seconds[0])]
    return figures


def run(context: Context) -> list[Table]:
    packages.install()
    names, skipped = scenes.available(context.chosen_scenes(SCENES))
    on_gpu = context.product.device == "gpu"
    caption = f"{SAMPLES} samples, a box filter and `{context.options.estimator}`, beside {mitsuba.version()}."
    columns = [
        "scene",
        "our seconds",
        "its seconds",
        "our light ÷ its",
        "our error",
        "its error",
        "our efficiency ÷ its",
        "our trimmed error",
        "its trimmed error",
        "our trimmed efficiency ÷ its",
    ]
    table = Table("Beside Mitsuba", " ".join([caption, *skipped]), columns)
    for name in names:
        table.add(name, *race(name, context, on_gpu))
    return [table]
