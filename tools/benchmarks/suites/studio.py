"""What light groups and the default bounces cost, and how long a panel takes to move."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.context import Context
from benchmarks.job import Job
from benchmarks.process import BenchmarkError
from benchmarks.product import Product
from benchmarks.release.pair import Pair
from benchmarks.release.speed import ratios
from benchmarks.table import Table

MODELS = ("SheenChair", "GlassVaseFlowers")
PANELS = "environment.panels=" + json.dumps(
    [{"name": "key", "direction": [-30, 40], "intensity": 9}, {"name": "rim", "direction": [150, 20], "intensity": 9}]
)
#: Each measure's options, without and with what it asks about.
COSTS = {
    "four light groups": (("--set", PANELS), ("--set", PANELS, "--layers", "lights")),
    "the default bounces, over 12": (("--set", "render.max_bounces=12"), ()),
}
MOVES = 20


def costs(context: Context, models: list[Path]) -> Table:
    def seconds(model: Path, product: Product) -> float:
        return product.render(Job(model, 64), context.output, "--size", "320x240", "--ground", "floor").render_seconds

    columns = ["model", "measure", "without", "with", "with ÷ without", "least", "most"]
    table = Table("Costs", "Seconds of tracing at 320 × 240 and 64 samples, on a floor in the default studio.", columns)
    for model in models:
        for name, sides in COSTS.items():
            pair = Pair(context, *(replace(context.product, options=options, kernels="general") for options in sides))
            table.add(model.stem, name, *ratios(*pair.in_turns(partial(seconds, model))))
    return table


def moves(context: Context, model: Path) -> Table:
    def seconds(key: str) -> float:
        small = "--size", "32x32", "--samples", "4", "--set", PANELS
        return context.product.run(
            "batch", model, "-o", context.scratch / key, *small, "--vary", f"{key}=1:20:{MOVES}"
        ).usage.wall_seconds

    table = Table(
        "Moving a panel", "What a tiny render takes more when a panel moves than when the seed changes.", ["ms"]
    )
    table.add(1000 * (seconds("environment.panels.0.direction.0") - seconds("render.seed")) / MOVES)
    return table


def run(context: Context) -> list[Table]:
    models = [next(context.options.shared.glob(f"khronos/models/{name}/*.gl*"), None) for name in MODELS]
    found = [model for model in models if model]
    if not found:
        raise BenchmarkError(f"this suite needs the models in {context.options.shared / 'khronos'}")
    return [costs(context, found), moves(context, found[0])]
