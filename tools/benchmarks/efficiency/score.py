"""Prints, as JSON, the errors of renders against a converged one.

usage: python -m benchmarks.efficiency.score CONVERGED.exr RENDER.exr...

Renders may be smaller by a whole factor, if both sides have a box filter.
"""

import json
import sys

import numpy as np
import OpenEXR
from numpy.typing import NDArray

#: The share of pixels, the worst ones, that the trimmed error leaves out.
TRIMMED = 0.001
#: Where pixels are cut before their light is compared, so that the sun's own image does not count.
BRIGHTEST = 4


def read(path: str) -> NDArray[np.float64]:
    channels = OpenEXR.File(path, separate_channels=True).channels()
    return np.stack([channels[name].pixels for name in "RGB"], axis=-1).astype(np.float64)


def shrunk(picture: NDArray[np.float64], height: int, width: int) -> NDArray[np.float64]:
    factor = len(picture) // height
    return np.asarray(picture.reshape(height, factor, width, factor, 3).mean(axis=(1, 3)))


def trimmed_mean(pixels: NDArray[np.float64]) -> float:
    return float(np.sort(pixels, axis=None)[: round(pixels.size * (1 - TRIMMED))].mean())


def errors(render: NDArray[np.float64], converged: NDArray[np.float64]) -> dict[str, float]:
    converged = shrunk(converged, *render.shape[:2])
    pixels = ((render - converged) ** 2 / (converged**2 + 0.01)).mean(axis=-1)
    return {
        "error": float(pixels.mean()),
        "trimmed": trimmed_mean(pixels),
        "light": float(render.clip(max=BRIGHTEST).mean() / converged.clip(max=BRIGHTEST).mean()),
    }


def main(converged_path: str, *paths: str) -> None:
    converged = read(converged_path)
    print(json.dumps({"mean": converged.mean(), "errors": [errors(read(path), converged) for path in paths]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
