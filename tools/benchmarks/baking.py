"""The contract of `bake`, summed over all of a map's texels in doubles.

usage: python -m benchmarks.baking MAP.exr OURS CMGEN

prints, as JSON, the errors of the EXR faces in our folder and in cmgen's.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
FACES = ("px", "nx", "py", "ny", "pz", "nz")


def cube_directions(size: int) -> Array:
    """[face, y, x] as Vulkan's specification has them. They end on the cube."""
    t, s = (np.mgrid[:size, :size] + 0.5) * 2 / size - 1
    one = np.ones_like(s)
    sides = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    return np.moveaxis(np.array(sides), 1, -1)


def map_directions(height: int, width: int) -> tuple[Array, Array]:
    """Of each texel in reading order, with its solid angle."""
    y, x = np.mgrid[:height, :width].reshape(2, -1)
    polar, azimuth = np.pi * (y + 0.5) / height, 2 * np.pi * ((x + 0.5) / width - 0.5)
    directions = np.stack([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)], axis=-1)
    return directions, 4 * np.pi / width * np.sin(polar) * np.sin(np.pi / 2 / height)


class Truth:
    def __init__(self, radiance: Array) -> None:
        self.directions, self.solid_angles = map_directions(*radiance.shape[:2])
        self.light = np.column_stack([radiance.reshape(-1, 3).clip(min=0), np.ones(len(self.directions))])
        self.light *= self.solid_angles[:, None]

    def under_lobe(self, axis: Array, roughness: float) -> Array:
        cosines = self.directions @ (axis / np.linalg.norm(axis))
        sums = cosines.clip(min=0) / ((1 + cosines) / 2 * (roughness**4 - 1) + 1) ** 2 @ self.light
        return np.asarray(sums[:3] / sums[3])

    def largest_error(self, cube: Array, roughness: float, texels: int) -> float:
        """In any channel of the brightest texel, the darkest, and so many at random."""
        values, directions = cube.reshape(-1, 3), cube_directions(len(cube[0])).reshape(-1, 3)
        picks = {
            values.sum(1).argmax(),
            values.sum(1).argmin(),
            *np.random.default_rng(1).integers(len(values), size=texels),
        }
        return max(float(np.abs(values[i] / self.under_lobe(directions[i], roughness) - 1).max()) for i in picks)

    def energy_error(self, cube: Array) -> float:
        solid_angles = np.linalg.norm(cube_directions(len(cube[0])), axis=-1, keepdims=True) ** -3
        mean = (cube * solid_angles).sum(axis=(0, 1, 2)) / solid_angles.sum()
        return float(np.abs(mean * 4 * np.pi / self.light.sum(axis=0)[:3] - 1).max())


def main(map_file: str, ours: str, theirs: str) -> None:
    from benchmarks.efficiency.score import read

    def cube(pattern: Path) -> Array:
        return np.array([read(str(pattern).replace("FACE", face)) for face in FACES])

    radiance = read(map_file)
    levels = range(1, 5)
    report = {}
    # cmgen has the map's middle at +Z.
    for name, pattern, texels in (
        ("ours", Path(ours) / "specular_m{}_FACE.exr", radiance),
        ("theirs", Path(theirs) / "m{}_FACE.exr", np.roll(radiance, radiance.shape[1] // 4, axis=1)),
    ):
        truth = Truth(texels)
        errors = [
            truth.largest_error(cube(Path(str(pattern).format(level))), 1 - (1 - level / 4) ** 0.5, 6)
            for level in levels
        ]
        report[name] = [truth.energy_error(cube(Path(str(pattern).format(0)))), max(errors)]
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
