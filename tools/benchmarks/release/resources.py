"""What the two programs spend on the frames of a turntable, and on models of many parts or large textures."""

from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.process import Usage
from benchmarks.product import Product
from benchmarks.release.pair import Pair
from benchmarks.table import Table

SMALL = ("--size", "16x16")


def frames_cpu_seconds(scene: Path, frames: int, product: Product) -> float:
    folder = scene.with_name("frames")
    return product.run("batch", scene, "-o", folder, "--turntable", str(frames), *SMALL).usage.cpu_seconds


def turntable(pair: Pair) -> Table:
    scene = pair.generated_scene("triangles")
    for product in pair.earlier, pair.new:
        frames_cpu_seconds(scene, 2, product)  # fills the cache of kernels
    one, ten = (pair.in_turns(partial(frames_cpu_seconds, scene, frames)) for frames in (1, 10))
    caption = f"CPU seconds for {1_000_000 * pair.context.options.scale:,.0f} triangles at 16 × 16."
    table = Table("Turntable", caption, ["program", "one frame", "ten frames", "ten ÷ one"])
    for name, single, whole in zip(("earlier", "new"), map(median, one), map(median, ten), strict=True):
        table.add(name, single, whole, whole / single)
    return table


def warm_usage(product: Product, scene: Path, output: Path) -> Usage:
    """The second run's, without the memory of the kernels' compiler."""
    return [product.run(scene, "-o", output, *SMALL).usage for _ in range(2)][-1]


def memory(pair: Pair) -> Table:
    caption = f"The peak of a whole run at 16 × 16, in MB, with inputs of scale {pair.context.options.scale:g}."
    table = Table("Memory", caption, ["model", "earlier", "new"])
    for label, name in ("OBJ, 100,000 groups and materials", "groups"), ("glTF, eight 4k textures", "eight_textures"):
        scene = pair.generated_scene(name)
        runs = (warm_usage(product, scene, pair.context.output) for product in (pair.earlier, pair.new))
        table.add(label, *(usage.peak_mebibytes * 2**20 / 1e6 for usage in runs))
    return table
