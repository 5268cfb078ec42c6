"""Times many small views of one model, from Python.

usage: python -m benchmarks.views ours|mitsuba MODEL MAP VIEWS SAMPLES [DEVICE]
"""

import json
import sys
import time
from collections.abc import Callable

import numpy as np

import ibl_render as ibl

SIDE = 64
#: Takes the number of a view, and its samples.
View = Callable[[int, int], object]


def our_views(model: str, sky: str, device: str | None) -> Callable[[int, int], ibl.Picture]:
    renderer, scene = ibl.Renderer(device), ibl.Scene.load(model, {"environment.file": sky})

    def view(number: int, samples: int) -> ibl.Picture:
        scene.set("camera.orbit", [7.2 * number, 20])
        scene.set("environment.rotation", 11 * number)
        return renderer.render(scene, samples=samples, size=(SIDE, SIDE))

    return view


def mitsuba_views(model: str, sky: str) -> View:
    import mitsuba as mi

    mi.set_variant("llvm_ad_rgb")
    film = {"type": "hdrfilm", "width": SIDE, "height": SIDE}
    scene = mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": 13},
            "sensor": {"type": "perspective", "fov": 40, "film": film},
            "sky": {"type": "envmap", "filename": sky},
            "model": {"type": "ply", "filename": model, "bsdf": {"type": "diffuse"}},
        }
    )
    values, placed, ours = mi.traverse(scene), mi.ScalarTransform4f, our_views(model, sky, "cpu")
    # Our own cameras, turned to look along +Z.
    cameras = [placed(ours(number, 1).camera.to_world * [-1, 1, -1, 1]) for number in range(50)]

    def view(number: int, samples: int) -> object:
        values["sensor.to_world"] = cameras[number % 50]
        values["sky.to_world"] = placed().rotate([0, 1, 0], 11 * number)
        values.update()
        return np.array(mi.render(scene, spp=samples))

    return view


def seconds_for(view: View, count: int, samples: int) -> float:
    start = time.perf_counter()
    for number in range(count):
        view(number, samples)
    return time.perf_counter() - start


def main(who: str, model: str, sky: str, views: str, samples: str, device: str | None = None) -> None:
    view = our_views(model, sky, device) if who == "ours" else mitsuba_views(model, sky)
    many, few = int(views), int(samples)
    rounds = 7 if many < 100 else 1
    seconds_for(view, 2, few)  # builds the kernels
    # In turns, since a machine's speed drifts.
    times = [(seconds_for(view, many, few), seconds_for(view, 1, min(many, 50) * few)) for _ in range(rounds)]
    print(json.dumps(dict(zip(("many", "one"), np.median(times, axis=0), strict=True))))


if __name__ == "__main__":
    main(*sys.argv[1:])
