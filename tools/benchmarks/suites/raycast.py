"""`raycast` at 3840 × 2160 under a 4k map, start to EXR, beside oiiotool reading and writing as much."""

import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.context import Context
from benchmarks.process import Finished, measure
from benchmarks.product import ROOT
from benchmarks.table import Table

FILM, MAP = "3840x2160", "4096x2048"


def write_map(file: Path) -> None:
    shared = ROOT.parent / "shared" / "maps" / "forest.exr"
    source = shared if shared.exists() else ROOT / "assets" / "sky.exr"
    measure(["oiiotool", source, "--resize", MAP, "--clamp:min=0", "-d", "float", "--compression", "zip", "-o", file])


def run(context: Context) -> list[Table]:
    columns = ["program", "seconds", "÷ oiiotool", "peak MiB"]
    if not shutil.which("oiiotool"):
        return [Table("Ray casting", "Skipped: this suite needs `oiiotool` on the PATH.", columns)]
    environment, plain, copy = (context.scratch / name for name in ("map.exr", "plain.exr", "copy.exr"))
    write_map(environment)

    def ours() -> Finished:
        options = "--set", "render.integrator=raycast", "--size", FILM
        return context.product.run(context.scene, *options, "--environment", environment, "-o", context.output)

    def theirs() -> Finished:
        # Without now=1, oiiotool reads only the header of an image that it does not use.
        reading: list[str | Path] = ["-i:now=1", environment, "-i:now=1", plain]
        return measure(["oiiotool", *reading, "--compression", "zip", "-o", copy])

    def fetching() -> Finished:
        return measure(["oiiotool", "-i:now=1", plain])

    ours()
    measure(["oiiotool", context.output, "--compression", "none", "-o", plain])
    commands: list[Callable[[], Finished]] = [ours, theirs, fetching, lambda: measure(["oiiotool", "--version"])]
    rounds = [[command().usage for command in commands] for _ in range(context.repeats)]
    our_seconds, whole, fetch, start = (
        median(usage.wall_seconds for usage in row) for row in zip(*rounds, strict=True)
    )
    their_seconds = whole - (fetch - start)

    caption = (
        f"{context.scene.name} at {FILM} under a map of {MAP}, both 32-bit EXR with ZIP. oiiotool reads that map and "
        "writes our very picture; the time that it takes to fetch the picture, uncompressed, is taken out."
    )
    table = Table("Ray casting", caption, columns)
    table.add("ibl-render", our_seconds, our_seconds / their_seconds, rounds[0][0].peak_mebibytes)
    table.add("oiiotool", their_seconds, 1, rounds[0][1].peak_mebibytes)
    return [table]
