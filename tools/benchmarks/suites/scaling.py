"""Time and memory at the usual size and at ten times that, and for the largest usual map."""

import json
from collections.abc import Callable
from pathlib import Path

from benchmarks.context import Context
from benchmarks.process import Usage
from benchmarks.table import Table

Arguments = list[str | Path]


def write_map(path: Path, width: int, height: int) -> Path:
    """A Radiance file with flat rows, each of another brightness."""
    with path.open("wb") as file:
        file.write(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode())
        for row in range(height):
            file.write(bytes([128 + row % 100, 140, 200, 128]) * width)
    return path


def under_map(context: Context, width: int) -> Arguments:
    return [context.scene, "--samples", "1", "--environment", write_map(context.scratch / "map.hdr", width, width // 2)]


def on_film(context: Context, width: int) -> Arguments:
    return [context.scene, "--samples", "4", "--size", f"{width}x{width * 9 // 16}"]


def with_objects(context: Context, count: int) -> Arguments:
    objects = [{"type": "sphere", "center": [i % 1000, i // 1000, -100], "radius": 0.4} for i in range(count)]
    scene = context.scratch / "objects.json"
    scene.write_text(json.dumps({"environment": {"color": 1}, "objects": objects}), encoding="utf-8")
    return [scene, "--samples", "1", "--size", "16x16"]


def usage_of(context: Context, arguments: Arguments) -> Usage:
    return context.median(
        lambda: context.product.run(*arguments, "-o", context.output).usage, key=lambda usage: usage.wall_seconds
    )


def run(context: Context) -> list[Table]:
    caption = "Whole runs with a warm cache. The larger input has ten times the texels, pixels or objects."
    table = Table(
        "Scaling", caption, ["input", "seconds", "at ten times", "ratio", "peak MiB", "at ten times ", "ratio "]
    )
    inputs: list[tuple[str, Callable[[Context, int], Arguments], int, int]] = [
        ("a map of 4,096 × 2,048", under_map, 4096, 12952),
        ("a film of 1,920 × 1,080", on_film, 1920, 6072),
        ("100,000 spheres", with_objects, 100_000, 1_000_000),
    ]
    for name, make, usual, large in inputs:
        context.product.run(*make(context, 100), "-o", context.output)
        small, big = (usage_of(context, make(context, size)) for size in (usual, large))
        seconds = small.wall_seconds, big.wall_seconds, big.wall_seconds / small.wall_seconds
        table.add(name, *seconds, small.peak_mebibytes, big.peak_mebibytes, big.peak_mebibytes / small.peak_mebibytes)

    largest = Table("A large map", "One sample, start to finish.", ["map", "seconds", "peak MiB"])
    usage = usage_of(context, under_map(context, 16384))
    largest.add("16,384 × 8,192", usage.wall_seconds, usage.peak_mebibytes)
    return [table, largest]
