"""The error and the time of `compare --mode flip`, beside NVIDIA's flip-evaluator."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.job import Job
from benchmarks.process import Finished, measure
from benchmarks.table import Table

FORMATS = (".png", ".exr")
HIDDEN = ("--set", "environment.visible=false")


@dataclass(frozen=True)
class Case:
    name: str
    size: str
    #: For the image alone, which also has another seed.
    change: tuple[str, ...] = ()
    both: tuple[str, ...] = ()

    def render(self, context: Context, name: str, *options: str) -> Path:
        """Writes each of FORMATS."""
        png, exr = (context.scratch / f"{name}{suffix}" for suffix in FORMATS)
        context.product.render(Job(context.scene, 16), exr, "-o", str(png), "--size", self.size, *self.both, *options)
        return exr


CASES = (
    Case("another seed", "1920x1080"),
    Case("map turned", "640x360", ("--set", "environment.rotation=77")),
    Case("clamped", "640x360", ("--set", "render.clamp=2")),
    Case("black image", "640x360", ("--set", "environment.intensity=0")),
    Case("transparent sky", "640x360", both=HIDDEN),
    Case("another seed", "7x4"),
)


def ours(context: Context, image: Path, golden: Path) -> Finished:
    command: list[str | Path] = [context.product.program.absolute(), "compare", image, golden]
    return context.median(
        lambda: measure([*command, "--mode", "flip", "--json"], statuses=(0, 1)), lambda run: run.usage.wall_seconds
    )


def theirs(context: Context, image: Path, golden: Path) -> Any:
    return context.median(
        lambda: packages.run("peers.python.flip_evaluate", image, golden)[0], lambda run: run["wall_seconds"]
    )


def run(context: Context) -> list[Table]:
    packages.install()
    caption = (
        f"{context.scene.name} at 16 samples, beside flip-evaluator {packages.version('flip-evaluator')}. "
        "Our time is the whole command's. Theirs is that of reading and comparing the files, without starting Python."
    )
    columns = ["pair", "size", "mean", "off theirs by", "largest error off by", "seconds", "theirs"]
    table = Table("FLIP", caption, [*columns, "our speed ÷ theirs", "by CPU time"])
    for case in CASES:
        image, golden = case.render(context, "image", "--seed", "1", *case.change), case.render(context, "golden")
        for suffix in FORMATS:
            pair = image.with_suffix(suffix), golden.with_suffix(suffix)
            finished, peer = ours(context, *pair), theirs(context, *pair)
            found, usage = json.loads(finished.output)["flip"], finished.usage
            table.add(
                f"{case.name}, {suffix[1:].upper()}",
                case.size,
                found["mean"],
                *(f"{abs(found[key] - peer[key]):.6f}" for key in ("mean", "max")),
                usage.wall_seconds,
                peer["wall_seconds"],
                peer["wall_seconds"] / usage.wall_seconds,
                peer["cpu_seconds"] / usage.cpu_seconds,
            )
    return [table]
