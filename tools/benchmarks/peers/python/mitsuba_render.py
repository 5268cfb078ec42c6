"""Renders one of our scenes with Mitsuba 3."""

import math
import re
from pathlib import Path

import drjit as dr
import mitsuba as mi

from benchmarks.peers.python.scene import PLANE_HALF_WIDTH, Scene, Section, serve

#: A little better than ldsampler, with a half to a quarter of the error of independent.
SAMPLER = "multijitter"
#: Takes up to a fifth off the error.
MIS_COMPENSATION = True
#: No roulette: from depth 5, the default, it adds error and saves no time, and from 3 it can double the error.
ROULETTE_DEPTH = 1000
#: Its roulette takes 5 % at every step, so it must wait until most walks have ended.
ROULETTE_DEPTH_IN_MEDIA = 200
#: Mitsuba has no Blackman-Harris filter. This Gaussian has the same spread as ours of three pixels.
FILTERS = {"box": {"type": "box"}, "blackman_harris": {"type": "gaussian", "stddev": 0.416}}


def bsdf(material: Section) -> Section:
    color = {"type": "rgb", "value": material["color"]}
    if "texture" in material:
        color = {"type": "bitmap", "filename": material["texture"]}
    kinds: dict[str, Section] = {
        "diffuse": {"type": "diffuse", "reflectance": color},
        "mirror": {"type": "conductor", "material": "none", "specular_reflectance": color},
        "glass": {"type": "dielectric", "int_ior": material["ior"], "ext_ior": 1.0},
        "pbr": {
            "type": "principled",
            "base_color": color,
            "eta": material["ior"],
            **{key: float(material[key]) for key in ("metallic", "roughness")},
        },
    }
    return kinds[material["type"]]


def interior(material: Section) -> Section:
    """For a grey extinction and isotropic scattering."""
    if "scatter_color" not in material:
        return {}
    roots = (
        4.09712 + 4.20863 * a - math.sqrt(9.59217 + 41.6808 * a + 17.7126 * a * a) for a in material["scatter_color"]
    )
    albedo = {"type": "rgb", "value": [1 - root * root for root in roots]}
    extinction = -math.log(material["attenuation_color"]) / material["attenuation_distance"]
    return {"interior": {"type": "homogeneous", "albedo": albedo, "sigma_t": extinction}}


def geometry(shape: Section) -> Section:
    if shape["type"] == "sphere":
        return {"type": "sphere", "center": shape["center"], "radius": shape["radius"]}
    if shape["type"] == "plane":
        return {"type": "rectangle", "to_world": mi.ScalarTransform4f().rotate([1, 0, 0], -90).scale(PLANE_HALF_WIDTH)}
    file = Path(shape["file"])
    # Mitsuba would make up normals for a mesh that has none, where we show its facets.
    has_normals = re.search(rb"^(vn|property \w+ nx)\b", file.read_bytes(), re.MULTILINE) is not None
    place = mi.ScalarTransform4f().translate(shape["translate"])
    return {"type": file.suffix[1:], "filename": str(file), "to_world": place, "face_normals": not has_normals}


def sensor(scene: Scene, samples: int) -> Section:
    camera, film = scene.camera, scene.film
    return {
        "type": "perspective",
        "fov": camera["fov"],
        "fov_axis": "y",
        "far_clip": 10 * PLANE_HALF_WIDTH,
        "to_world": mi.ScalarTransform4f().look_at(camera["position"], camera["target"], [0, 1, 0]),
        "film": {
            "type": "hdrfilm",
            "width": film["width"],
            "height": film["height"],
            "filter": FILTERS[film["filter"]],
        },
        "sampler": {"type": SAMPLER, "sample_count": samples},
    }


def translate(scene: Scene, samples: int) -> Section:
    shapes = [
        geometry(shape) | {"bsdf": bsdf(shape["material"])} | interior(shape["material"]) for shape in scene.objects
    ]
    integrator = {"type": "path", "max_depth": scene.settings["max_bounces"] + 1, "rr_depth": ROULETTE_DEPTH}
    if any("interior" in shape for shape in shapes):
        integrator = {"type": "volpath", "max_depth": -1, "rr_depth": ROULETTE_DEPTH_IN_MEDIA}
    return {
        "type": "scene",
        # Mitsuba's depth counts the camera's ray too.
        "integrator": integrator,
        "sensor": sensor(scene, samples),
        "environment": {
            "type": "envmap",
            "bitmap": mi.Bitmap(scene.environment["texels"]),
            "mis_compensation": MIS_COMPENSATION,
            # The middle of Mitsuba's map is at +Z, and that of ours at +X.
            "to_world": mi.ScalarTransform4f().rotate([0, 1, 0], scene.environment["rotation"] + 90),
        },
        **{f"shape{index}": shape for index, shape in enumerate(shapes)},
    }


def render(scene: Scene, samples: int, output: str, variant: str) -> float:
    """The time is that of the kernels alone, without Dr.Jit's tracing and compiling."""
    mi.set_variant(variant)
    loaded = mi.load_dict(translate(scene, samples))
    with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
        picture = mi.Bitmap(mi.render(loaded, seed=scene.settings["seed"]))
    picture.write(output)
    return float(sum(kernel["execution_time"] for kernel in dr.kernel_history())) / 1000


if __name__ == "__main__":
    serve(render)
