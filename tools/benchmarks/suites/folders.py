"""Memory of comparing a folder of 1,000 screenshots against one of 100, without reports and with all three."""

from functools import partial
from pathlib import Path

from benchmarks.context import Context
from benchmarks.process import Usage, measure
from benchmarks.table import Table

FEW, MANY = 100, 1000
SIZES = ("320x180",)


def render_screenshots(context: Context, size: str) -> list[Path]:
    files = [context.scratch / f"{size}-seed-{seed}.png" for seed in (0, 1)]
    for seed, file in enumerate(files):
        context.product.run(context.scene, "--size", size, "--samples", "4", "--seed", str(seed), "-o", file)
    return files


def write_folders(screenshots: list[Path], count: int) -> list[Path]:
    """Every tenth pair differs by its noise, and so has all three pictures in the page."""
    usual, other = screenshots
    images, goldens = (usual.with_name(f"{usual.stem}-{count}-{side}") for side in ("images", "goldens"))
    images.mkdir()
    goldens.mkdir()
    for index in range(count):
        (images / f"view-{index:04}.png").hardlink_to(usual if index % 10 else other)
        (goldens / f"view-{index:04}.png").hardlink_to(usual)
    return [images, goldens]


def compare(context: Context, arguments: list[str | Path]) -> Usage:
    return measure([context.product.program.absolute(), "compare", *arguments, "--failpercent", "100"]).usage


def run(context: Context) -> list[Table]:
    reports: list[str | Path] = ["--json", "--report", context.scratch / "a.html", "--junit", context.scratch / "a.xml"]
    caption = f"PNGs of {context.scene.name} of which every tenth differs. The reports are HTML, JUnit and JSON."
    columns = ["screenshots", "reports", f"peak MiB, {FEW}", f"peak MiB, {MANY:,}", "ratio", "ms a pair"]
    table = Table("Folders", caption, columns)
    for size in SIZES:
        screenshots = render_screenshots(context, size)
        folders = [write_folders(screenshots, count) for count in (FEW, MANY)]
        for options in ([], reports):
            few, many = (
                context.median(partial(compare, context, [*pair, *options]), key=lambda usage: usage.peak_mebibytes)
                for pair in folders
            )
            peaks = few.peak_mebibytes, many.peak_mebibytes
            name = size.replace("x", " × ")
            table.add(name, "all" if options else "none", *peaks, peaks[1] / peaks[0], 1000 * many.wall_seconds / MANY)
    return [table]
