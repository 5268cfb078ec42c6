"""How long real models wait for kernels, beside an earlier release; and what the general build costs."""

import json
import tempfile
from argparse import ArgumentParser
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.context import Context
from benchmarks.job import Job
from benchmarks.process import BenchmarkError
from benchmarks.product import Product
from benchmarks.release.pair import Pair, make_pair
from benchmarks.release.speed import RATIOS, ratios
from benchmarks.suites.startup import render_cold
from benchmarks.table import Table

TYPICAL = ("SheenChair", "MaterialsVariantsShoe", "GlassVaseFlowers")
TINY = ("--size", "32x32")


def models(pair: Pair) -> list[Path]:
    return sorted(pair.optional_scenes("khronos/models/*/*.gl*"))


def typical_scenes(pair: Pair) -> list[Path]:
    return [pair.context.options.shared / "khronos" / "scenes" / f"{name}.json" for name in TYPICAL]


def data_set(pair: Pair) -> Table:
    def cpu_seconds(product: Product) -> float:
        folder, layers = pair.context.scratch / "set", "albedo,normal,depth,id"
        return product.run(
            "batch", *models(pair), "-o", folder, *TINY, "--samples", "4", "--layers", layers
        ).usage.cpu_seconds

    def building(product: Product) -> float:
        with tempfile.TemporaryDirectory(dir=pair.context.scratch) as empty:
            fresh = replace(product, cache=Path(empty))
            return cpu_seconds(fresh) - cpu_seconds(fresh)

    earlier, new = building(pair.earlier), building(pair.new)
    caption = f"CPU seconds of a batch of {len(models(pair))} models with four layers: a cold run less a warm one."
    table = Table("Kernels for a data set", caption, RATIOS[:3])
    table.add(earlier, new, new / earlier)
    return table


def after_warm(pair: Pair) -> Table:
    with tempfile.TemporaryDirectory(dir=pair.context.scratch) as empty:
        product = replace(pair.new, cache=Path(empty), kernels=None)
        warming = product.run("warm").usage.wall_seconds
        scenes = [*pair.optional_scenes("khronos/scenes/*.json"), *pair.optional_scenes("sun/*.json")]
        runs = [
            (product.render(Job(scene, 4), pair.context.output, *TINY).usage.wall_seconds, scene.stem)
            for scene in scenes
        ]
    caption = f"Seconds from start to file for {len(runs)} scenes, at 32 × 32 and four samples."
    table = Table("After `warm`", caption, ["`warm` itself", "median", "most", "which is"])
    table.add(warming, median(seconds for seconds, _ in runs), *max(runs))
    return table


def cold_model(pair: Pair) -> Table:
    def seconds(scene: Path, product: Product) -> float:
        return render_cold(replace(pair.context, product=product), Job(scene, 4)).usage.wall_seconds

    caption = "Seconds from start to file with empty caches, at 32 × 32 and four samples."
    table = Table("One model, cold", caption, ["scene", *RATIOS])
    for scene in typical_scenes(pair):
        table.add(scene.stem, *ratios(*pair.with_options(*TINY).in_turns(partial(seconds, scene))))
    return table


def general_build(pair: Pair) -> Table:
    def seconds(scene: Path, product: Product) -> float:
        return product.render(Job(scene, 64), pair.context.output).render_seconds

    size = pair.context.options.speed_size
    builds = Pair(pair.context, pair.new, replace(pair.new, kernels="general")).with_options("--size", size)
    columns = ["scene", "special", "general", "general ÷ special", *RATIOS[3:]]
    table = Table("The general build", f"Seconds of tracing at {size} and 64 samples.", columns)
    for scene in typical_scenes(pair):
        for product in builds.earlier, builds.new:
            seconds(scene, product)  # builds the kernels
        table.add(scene.stem, *ratios(*builds.in_turns(partial(seconds, scene))))
    return table


def survey(pair: Pair) -> Table:
    scene = typical_scenes(pair)[-1]

    def seconds(samples: int) -> float:
        arguments = "-o", pair.context.output, "--size", "512x512", "--samples", str(samples), "--kernels", "special"
        runs = [pair.new.run(scene, *arguments, "--json") for _ in range(pair.context.repeats)]
        return float(median(json.loads(run.output)["seconds"]["render"] for run in runs))

    # Each of the first four samples begins a group, and so costs the same.
    fixed, whole = (4 * seconds(1) - seconds(4)) / 3, seconds(64)
    caption = f"{scene.stem} at 512 × 512. The survey is what a render of no samples would take."
    table = Table("The survey of glints", caption, ["survey, s", "tracing 64 samples, s", "ratio"])
    table.add(fixed, whole - fixed, fixed / (whole - fixed))
    return table


WAITS = {"data_set": data_set, "warm": after_warm, "cold": cold_model, "general": general_build, "survey": survey}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument_group("kernels").add_argument(
        "--waits", nargs="+", choices=WAITS, default=list(WAITS), help="what to measure; default: all"
    )


def run(context: Context) -> list[Table]:
    if not (context.options.shared / "khronos").exists():
        raise BenchmarkError(f"this suite needs the models in {context.options.shared / 'khronos'}")
    pair = make_pair(context)
    return [WAITS[name](pair) for name in context.options.waits]
