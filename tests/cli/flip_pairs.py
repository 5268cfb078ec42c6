"""Pairs of images for FLIP. Run where flip-evaluator is installed, this prints what that says of each."""

import tempfile
from pathlib import Path

import numpy as np
import OpenImageIO
from numpy.typing import NDArray

Array = NDArray[np.float64]


def landscape(height: int = 70, width: int = 140) -> Array:
    """Gradients, bars and a disc, from 0 to 1."""
    y, x = np.mgrid[:height, :width]
    pixels = np.dstack([0.5 + 0.4 * np.sin(x / 9), 0.1 + 0.8 * y / height, 0.2 + 0.6 * (x // 11 % 2)])
    pixels[np.hypot(x - 40, y - 30) < 14] = (0.9, 0.1, 0.05)
    return pixels


def grain(pixels: Array) -> Array:
    """From −1 to 1, and the same with any version of NumPy."""
    index = np.arange(pixels.size, dtype=np.int64).reshape(pixels.shape)
    return (index * index * 7919 % 1009) / 504 - 1


def sunlit(sun: float) -> Array:
    pixels = landscape() ** 3
    pixels[8:11, 100:103] = sun
    return pixels


def lamp(light: float, dark: float = 0) -> Array:
    pixels = np.full((20, 30, 3), float(dark))
    pixels[5:9, 5:9] = light
    return pixels


def veiled(pixels: Array) -> Array:
    return np.dstack([pixels, 0.2 + 0.6 * landscape()[..., 0]])


def pairs() -> dict[str, tuple[Array, Array]]:
    """An image and its golden, by a name that ends in their format."""
    plain, tall, sun = landscape(), landscape(270, 131), sunlit(5e4)
    speck = tall.copy()
    speck[120:127, 121:127] = 1  # its error spreads over the corner of four tiles
    return {
        "grain.png": (plain + 0.05 * grain(plain), plain),
        "shifted.png": (np.roll(tall, 1, axis=1), tall),
        "speck.png": (speck, tall),
        "hues.png": (plain[..., ::-1], plain),
        "green-blue.png": (np.tile([0.0, 1, 0], (4, 4, 1)), np.tile([0.0, 0, 1], (4, 4, 1))),
        "black.png": (plain, 0 * plain),
        "dark.png": (0.06 * plain, 0.04 * plain),
        "alpha.png": (veiled(0.9 * plain), veiled(plain)),
        "pixel.png": (plain[:1, :1], plain[5:6, 5:6]),
        "column.png": (plain[:, 38:39], plain[:, 45:46]),
        "grain.exr": (sun * (1 + 0.2 * grain(sun)), sun),
        "lost-sun.exr": (sunlit(10), sun),
        "dim.exr": (1.2e-4 * plain, 1e-4 * plain),
        "black.exr": (0 * sun, sun),
        "mostly-black.exr": (lamp(0.5), lamp(3)),
        "negative.exr": (lamp(3, 0.02), lamp(3, -0.01)),
        "alpha.exr": (veiled(0.9 * plain), veiled(plain)),
        "pixel.exr": (plain[:1, :1], plain[5:6, 5:6]),
        "row.exr": (sun[9:10], sun[10:11] * 1.3),
    }


def write(file: Path, pixels: Array) -> None:
    """Stores the values as they are."""
    height, width, channels = pixels.shape
    spec = OpenImageIO.ImageSpec(width, height, channels, "float" if file.suffix == ".exr" else "uint8")
    if file.suffix == ".png":
        spec.attribute("oiio:UnassociatedAlpha", 1)
    output = OpenImageIO.ImageOutput.create(str(file))
    if not (output.open(str(file), spec) and output.write_image(np.ascontiguousarray(pixels, dtype=np.float32))):
        raise OSError(output.geterror())
    output.close()


def main() -> None:
    import flip_evaluator

    with tempfile.TemporaryDirectory() as folder:
        for name, pair in pairs().items():
            image, golden = Path(folder, f"image-{name}"), Path(folder, f"golden-{name}")
            write(image, pair[0])
            write(golden, pair[1])
            kind = "HDR" if name.endswith(".exr") else "LDR"
            errors, mean, _ = flip_evaluator.evaluate(str(golden), str(image), kind, applyMagma=False)
            print(f'    "{name}": ({mean:.6f}, {errors.max():.6f}),')


if __name__ == "__main__":
    main()
