"""What every suite is given."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from benchmarks.process import BenchmarkError
from benchmarks.product import ROOT, Product

Run = TypeVar("Run")


def default_scene() -> Path:
    shared = ROOT.parent / "shared" / "scenes" / "balls.json"
    return shared if shared.exists() else ROOT / "scenes" / "reference-balls.json"


@dataclass(frozen=True)
class Context:
    product: Product
    scene: Path
    scratch: Path
    repeats: int
    #: The command line, for a suite with options of its own.
    options: Namespace

    @property
    def output(self) -> Path:
        """Where a render goes that nobody will look at."""
        return self.scratch / "render.exr"

    def chosen_scenes(self, known: Sequence[str]) -> list[str]:
        """Those that `--scenes` names, or else all."""
        names = list(dict.fromkeys(self.options.scenes or known))
        if unknown := [name for name in names if name not in known]:
            raise BenchmarkError(f"this suite has no scene called {unknown[0]}; there are {', '.join(known)}")
        return names

    def median(self, measure: Callable[[], Run], key: Callable[[Run], float]) -> Run:
        """Repeats a measurement, and gives the run whose `key` is in the middle."""
        return sorted((measure() for _ in range(self.repeats)), key=key)[self.repeats // 2]
