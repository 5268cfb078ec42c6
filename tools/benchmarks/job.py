"""A render to be timed, and its result, in terms that every renderer shares."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.process import Usage


@dataclass(frozen=True)
class Job:
    scene: Path
    samples: int


@dataclass(frozen=True)
class Timing:
    width: int
    height: int
    samples: int
    #: Tracing alone: without start-up, loading, preparing the scene or writing.
    render_seconds: float
    #: Of the whole process.
    usage: Usage

    @property
    def megasamples_per_second(self) -> float:
        return self.width * self.height * self.samples / self.render_seconds / 1e6
