"""The two programs, and the scenes that both are given."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.context import Context
from benchmarks.process import measure
from benchmarks.product import ROOT, Product
from benchmarks.release.earlier import build


@dataclass(frozen=True)
class Pair:
    context: Context
    earlier: Product
    new: Product

    def with_options(self, *options: str) -> "Pair":
        earlier, new = (replace(side, options=(*side.options, *options)) for side in (self.earlier, self.new))
        return Pair(self.context, earlier, new)

    def in_turns(self, figure: Callable[[Product], float]) -> tuple[list[float], list[float]]:
        """The earlier program's figures and the new one's. Each goes first in turn, so that drift favours neither."""
        figures: dict[Product, list[float]] = {self.earlier: [], self.new: []}
        for repeat in range(self.context.repeats):
            for side in (self.new, self.earlier) if repeat % 2 else (self.earlier, self.new):
                figures[side].append(figure(side))
        return figures[self.earlier], figures[self.new]

    def optional_scenes(self, pattern: str) -> list[Path]:
        found: list[Path] = sorted(self.context.options.shared.glob(pattern))
        return [file for file in found if file.name != "expected.json"]

    def generated_scene(self, name: str) -> Path:
        """Made by another process, because a child's peak memory starts from that of its parent."""
        scene = self.context.scratch / f"{name}.json"
        if not scene.exists():
            arguments = scene.parent, name, str(self.context.options.scale)
            measure(
                [sys.executable, "-m", "benchmarks.release.generate", *arguments], {"PYTHONPATH": str(ROOT / "tools")}
            )
        return scene


def make_pair(context: Context) -> Pair:
    options, product = context.options, context.product
    program = options.earlier or build(options.commit)
    kernels = product.kernels if "--kernels" in measure([program.absolute(), "--help"]).output else None
    return Pair(
        context,
        earlier=replace(product, program=program, cache=product.cache.with_name("earlier-cache"), kernels=kernels),
        new=replace(product, options=tuple(options.new_options)),
    )
