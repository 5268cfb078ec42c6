"""How many pixels the two programs give alike."""

import sys
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.product import ROOT, Product
from benchmarks.release.pair import Pair
from benchmarks.table import Table

TOLERANCE = 1e-4


@dataclass(frozen=True)
class Agreement:
    scene: str
    pixels: int
    equal: int
    close: int


def read_pfm(file: Path) -> "array[float]":
    _, _, scale, data = file.read_bytes().split(b"\n", 3)
    values = array("f", data)
    if (float(scale) < 0) != (sys.byteorder == "little"):
        values.byteswap()
    return values


def agreement(scene: str, earlier: "array[float]", new: "array[float]") -> Agreement:
    bits = zip(array("I", earlier.tobytes()), array("I", new.tobytes()), strict=True)
    unequal = [index for index, (old_bits, new_bits) in enumerate(bits) if old_bits != new_bits]
    # Negated, so that a NaN counts as far.
    far = [i for i in unequal if not abs(new[i] - earlier[i]) <= TOLERANCE * max(1, abs(earlier[i]))]
    pixels = len(earlier) // 3
    return Agreement(scene, pixels, pixels - len({i // 3 for i in unequal}), pixels - len({i // 3 for i in far}))


def compare(pair: Pair, scenes: Sequence[Path]) -> list[Agreement]:
    folder = pair.context.scratch / "pixels"

    def pictures(product: Product) -> list["array[float]"]:
        product.run("batch", *scenes, "-o", folder, "--format", "pfm")
        return [read_pfm(folder / f"{scene.stem}.pfm") for scene in scenes]

    names = [scene.stem for scene in scenes]
    return list(map(agreement, names, pictures(pair.earlier), pictures(pair.new)))


def percent(part: int, whole: int) -> str:
    """Rounded down, so that only all of them are 100."""
    return f"{100_000 * part // whole / 1000:g}"


def run(pair: Pair) -> Table:
    options = pair.context.options
    sets = {
        "scenes": sorted(set((ROOT / "scenes").glob("*.json")) - {ROOT / "scenes" / "scene.schema.json"}),
        "textured": [pair.generated_scene("textured")],
        **{name: pair.optional_scenes(f"{name}/*.json") for name in ("cases", "sun", "clay")},
    }
    caption = f"R, G and B at {options.pixels_size} and {options.pixels_samples} samples. "
    caption += f"Close is within {TOLERANCE:g} × max(1, value)."
    caption += "".join(f" {options.shared / name} is missing." for name, scenes in sets.items() if not scenes)
    columns = ["set", "lanes", "scenes", "% bit for bit", "% close", "% close in the worst scene", "which is"]
    table = Table("Pixels", caption, columns)
    small = pair.with_options("--size", options.pixels_size, "--samples", str(options.pixels_samples))
    for lanes in options.lanes or [None]:
        for name, scenes in sets.items():
            if not scenes:
                continue
            results = compare(small.with_options("--lanes", lanes) if lanes else small, scenes)
            pixels = sum(result.pixels for result in results)
            equal, close = sum(result.equal for result in results), sum(result.close for result in results)
            worst = min(results, key=lambda result: (result.close, result.equal))
            shares = percent(equal, pixels), percent(close, pixels), percent(worst.close, worst.pixels)
            table.add(name, lanes or "default", len(scenes), *shares, worst.scene if equal < pixels else None)
    return table
