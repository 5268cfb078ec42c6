"""Baking a 4k map beside cmgen, with both programs' errors; and the memory of a 16k map beside a render's."""

import shutil
from pathlib import Path

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.efficiency.scenes import SHARED
from benchmarks.process import Usage, measure
from benchmarks.product import ROOT
from benchmarks.table import Table


def enlarged_map(folder: Path, width: int) -> Path:
    sunny = SHARED / "maps" / "sunrise.exr"
    source = sunny if sunny.exists() else ROOT / "assets" / "sky.exr"
    file = folder / f"map{width}.exr"
    enlarge = ["--resample" if width > 4096 else "--resize:filter=triangle", f"{width}x{width // 2}"]
    measure(
        [
            "oiiotool",
            source,
            "--ch",
            "R,G,B",
            "--clamp:min=0",
            *enlarge,
            "-d",
            "half",
            "--compression",
            "zip",
            "-o",
            file,
        ]
    )
    return file


def beside_cmgen(context: Context) -> Table:
    file, ours, theirs = enlarged_map(context.scratch, 4096), context.scratch / "ours", context.scratch / "theirs"

    def timed(usage: Usage) -> float:
        return usage.wall_seconds

    bake = ("bake", file, "-o", ours)
    context.product.run(*bake, "--format", "exr", "--engine", "filament")
    seconds = [timed(context.median(lambda: context.product.run(*bake).usage, key=timed))]
    caption = (
        "From 4,096 × 2,048 to faces of 256. We time all our default files, and cmgen only its five specular levels."
    )
    table = Table(
        "Baking", caption, ["program", "seconds", "its time ÷ ours", "level 0's energy, % off", "largest error, %"]
    )
    if not shutil.which("cmgen"):
        table.caption += " cmgen is missing: install libfilament-tools."
        table.add("ibl-render", seconds[0], 1.0, None, None)
        return table
    command: list[str | Path] = ["cmgen", "--quiet", "--format=exr", "--size=256", f"--ibl-ld={theirs}", file]
    seconds.append(timed(context.median(lambda: measure(command).usage, key=timed)))
    errors, _ = packages.run("baking", file, ours, theirs / file.stem)
    for name, own, key in zip(("ibl-render", "cmgen"), seconds, ("ours", "theirs"), strict=True):
        table.add(name, own, own / seconds[0], *(100 * error for error in errors[key]))
    return table


def memory(context: Context) -> Table:
    file = enlarged_map(context.scratch, 16384)
    table = Table(
        "A 16k map", "Whole runs; the render is of the reference balls, at one sample.", ["job", "seconds", "peak MiB"]
    )
    jobs: dict[str, tuple[str | Path, ...]] = {
        "bake": ("bake", "-o", context.scratch / "large"),
        "render": ("render", "-o", context.output, "--samples", "1"),
    }
    for name, words in jobs.items():
        context.product.run(*words, context.scratch / "map4096.exr")  # builds the kernels
        usage = context.product.run(*words, file).usage
        table.add(name, usage.wall_seconds, usage.peak_mebibytes)
    return table


def run(context: Context) -> list[Table]:
    packages.install()
    return [beside_cmgen(context), memory(context)]
