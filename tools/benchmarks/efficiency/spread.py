"""Prints, as JSON, the error that renders of several seeds show among themselves.

usage: python -m benchmarks.efficiency.spread RENDER.exr RENDER.exr...
"""

import json
import sys
from itertools import combinations
from statistics import fmean

import numpy as np

from benchmarks.efficiency.score import BRIGHTEST, read, trimmed_mean


def main(*paths: str) -> None:
    renders = [read(path) for path in paths]
    mean = np.mean(renders, axis=0)
    pairs = [((a - b) ** 2 / 2 / (mean**2 + 0.01)).mean(axis=-1) for a, b in combinations(renders, 2)]
    error = fmean(squares.mean() for squares in pairs)
    trimmed = fmean(trimmed_mean(squares) for squares in pairs)
    print(json.dumps({"error": error, "trimmed": trimmed, "light": mean.clip(max=BRIGHTEST).mean()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
