"""What the tests of volumes share: boxes, and the manual's formulas for what light does in them."""

import numpy as np

CUBE = (
    "".join(f"v {x} {y} {z}\n" for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5))
    + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"
)
LEFT = np.array([0.2, 0.8, 0.5])
TINTED = {"attenuation_color": list(LEFT), "attenuation_distance": 1}
GLASS = {"type": "glass"}
SOLID = {"type": "pbr", "color": 1, "roughness": 0, "transmission": 1, "solid": True}


def slab(low, high, material, width=100):
    """A box between two heights. It needs CUBE in cube.obj."""
    transform = {"scale": [width, high - low, width], "translate": [0, (low + high) / 2, 0]}
    return {"type": "mesh", "file": "cube.obj", "material": material, "transform": transform}


def cosine_within(cosine_in_air, ior):
    return np.sqrt(1 - (1 - cosine_in_air**2) / ior**2)


def channel_means(of_index, ior, dispersion):
    """The mean of a function of the index of refraction, over the wavelengths of red, of green and of blue."""
    offsets = np.linspace(-60, 60, 241)
    wavelengths = np.array([[612], [549], [465]]) + offsets
    indices = ior + (ior - 1) * dispersion / 20 * (523655 / wavelengths**2 - 1.5168)
    return np.average(of_index(indices), axis=1, weights=60 - np.abs(offsets))
