"""Random views of a model, under random maps and in random materials, as a NeRF data set.

usage: python data_set.py MODEL FOLDER --maps MAP... [--views N] [--size N] [--samples N]

View N has N.png, and N.npz with its depth, normals and mask. transforms.json has the cameras.
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import numpy as np

import ibl_render as ibl

FOV = 40


def render_views(job: argparse.Namespace, numbers: range) -> list[dict[str, Any]]:
    renderer = ibl.Renderer()
    scene = ibl.Scene.load(job.model, {"environment.visible": False, "camera.fov": FOV})
    frames = []
    for number in numbers:
        random = np.random.default_rng(number)
        scene.update(
            {
                "camera.orbit": [random.uniform(0, 360), random.uniform(0, 60)],
                # Neighbours share a map, which then stays on the device.
                "environment.file": job.maps[number * len(job.maps) // job.views],
                "environment.rotation": random.uniform(0, 360),
                "objects.model.material": {
                    "type": "pbr",
                    "color": random.uniform(0.1, 0.9, 3),
                    "roughness": random.uniform(0.3, 0.8),
                    "metallic": random.uniform(0, 1),
                },
            }
        )
        picture = renderer.render(
            scene, samples=job.samples, size=(job.size, job.size), seed=number, layers=["depth", "normal", "id"]
        )
        name, layers = f"{number:05}", picture.layers
        picture.save(job.folder / f"{name}.png")
        np.savez(job.folder / name, depth=layers["depth"], normal=layers["normal"], mask=layers["id"] > 0)
        frames.append({"file_path": f"./{name}", "transform_matrix": picture.camera.to_world.tolist()})
    return frames


def write_transforms(job: argparse.Namespace, frames: list[dict[str, Any]]) -> None:
    transforms = {"camera_angle_x": math.radians(FOV), "frames": frames}
    (job.folder / "transforms.json").write_text(json.dumps(transforms, indent=2), encoding="utf-8")


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser()
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--maps", type=Path, nargs="+", required=True)
    parser.add_argument("--views", type=int, default=100)
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--samples", type=int, default=64)
    return parser


if __name__ == "__main__":
    arguments = argument_parser().parse_args()
    write_transforms(arguments, render_views(arguments, range(arguments.views)))
