"""Draws scenes so that any two features meet in one of them. A new feature joins by a row in one of the tables."""

import itertools
import random

import numpy as np

from closed_forms import texel_directions, towards
from model_files import pattern, write_image
from solids import CUBE

PBR = {"type": "pbr", "color": 1}
CLEAR = PBR | {"roughness": 0, "transmission": 1}
# None absorbs any light.
OPAQUE = {
    "diffuse": {"color": 1},
    "mirror": {"type": "mirror"},
    "plastic": PBR | {"roughness": 0.3},
    "metal": PBR | {"metallic": 1, "roughness": 0.2},
    "brushed": PBR | {"metallic": 1, "roughness": 0.3, "anisotropy": 0.8},
    "coated": PBR | {"clearcoat": 1},
    "cloth": PBR | {"sheen_color": 1, "sheen_roughness": 0.4},
    "textured": PBR | {"roughness": "noise.png", "metallic": {"file": "noise.png", "channel": "g"}},
    "wax": PBR | {"subsurface": 0.8},
    "veil": {"color": 1, "alpha": 0.5},
}
GLASSES = {
    "glass": {"type": "glass"},
    "frosted": {"type": "glass", "roughness": 0.3},
    "prism": {"type": "glass", "dispersion": 2},
    "nested": {"type": "glass", "ior": 1.33, "priority": 1},
    "clear wall": CLEAR,
    "rough wall": CLEAR | {"roughness": 0.3},
    "solid": CLEAR | {"solid": True},
}
MATERIALS = OPAQUE | GLASSES | {"leaf": PBR | {"diffuse_transmission": 0.5}}

# A box with a hatch in its lid, which the lights shine through.
ROOM = (
    "".join(f"v {x} {y} {z}\n" for x in (-6, 6) for y in (-0.5, 3) for z in (-6, 6))
    + "".join(f"v {x} 3 {z}\n" for x in (-2.5, -0.3) for z in (-1.5, 0.7))
    + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 1 3 7 5\nf 2 6 8 4\nf 3 4 10 9\nf 4 8 12 10\nf 8 7 11 12\nf 7 3 9 11\n"
)
HATCHES = {
    "open": None,
    "pane": GLASSES["glass"],
    "solid": GLASSES["solid"],
    "thin": CLEAR,
    "frosted": GLASSES["rough wall"],
}

SHAPES = {
    "sphere": {"type": "sphere", "radius": 0.5},
    "ellipsoid": {"type": "sphere", "radius": 0.5, "transform": {"scale": [1, 0.6, 0.9], "rotate": [20, 0, 30]}},
    "mesh": {"type": "mesh", "file": "cube.obj", "transform": {"scale": 0.7, "rotate": [20, 30, 10]}},
}
CAMERAS = {
    "perspective": lambda scale: {"fov": 35},
    "orthographic": lambda scale: {"type": "orthographic", "view_height": 2.5 * scale},
    "lens": lambda scale: {"fov": 35, "aperture": 0.1 * scale},
    "panorama": lambda scale: {"type": "panorama"},
}
GROUNDS = ("none", "floor", "giant", "dome", "catcher", "background")
# A factor on all lengths, and how far the scene is from the origin along X.
SCALES = {"plain": (1, 0), "tiny": (1e-3, 0), "huge": (1e3, 0), "far": (1, 1e4)}

TO_LIGHT = towards(35, 200)
PANEL_DIRECTION = [np.degrees(np.arctan2(TO_LIGHT[0], TO_LIGHT[2])), 35]
LIGHT_PLACE = np.array([0, 1, 0]) + 4 * TO_LIGHT
SIZED_LIGHTS = ("sun", "panel", "lamp", "glowing mesh", "hidden rectangle")
LOCAL_LIGHTS = ("lamp", "glowing mesh", "point", "spot")
LIGHTS = (*SIZED_LIGHTS, "point", "spot", "directional")


def write_files(folder):
    (folder / "cube.obj").write_text(CUBE)
    (folder / "room.obj").write_text(ROOM)
    write_image(folder / "noise.png", pattern(8, 8, 3, 1))
    # Wide enough for `paths` to find its caustics, and bright enough to be given photons.
    nearness = texel_directions(128, 64)[0] @ TO_LIGHT
    write_image(folder / "sun.exr", np.full(3, 0.05) + 25 * np.exp(50 * (nearness[..., None] - 1)))


def covering(seed, **axes):
    """Cases with a value from each axis, which between them hold every pair of values of two axes."""
    draw = random.Random(seed)

    def pairs_of(case):
        return set(itertools.combinations(case.items(), 2))

    values = ([(axis, value) for value in values] for axis, values in axes.items())
    left = {pair for one, other in itertools.combinations(values, 2) for pair in itertools.product(one, other)}
    while left:
        wanted = dict(draw.choice(sorted(left)))
        tries = ({axis: draw.choice(list(values)) for axis, values in axes.items()} | wanted for _ in range(20))
        case = max(tries, key=lambda one: len(pairs_of(one) & left))
        left -= pairs_of(case)
        yield case


def placed(shape, material, place):
    return {
        "type": "group",
        "transform": {"translate": list(place)},
        "objects": [SHAPES[shape] | {"material": material}],
    }


class Draft:
    """The scene of a case: two things side by side, one unit above the ground. Lengths are given before its scale."""

    def __init__(self, case):
        self.scale, self.shift = SCALES[case["scale"]]
        self.environment = {"color": 1}
        self.lights = []
        self.film = {"width": 24, "height": 24}
        self.render = {"samples": 256}
        self.things = [
            placed(case["shape"], MATERIALS[case["material"]], (-0.3, 1, 0)),
            placed("sphere", MATERIALS[case["beside"]], (0.75, 1, 0.3)),
        ]
        self.others = []
        self.camera = CAMERAS[case["camera"]](self.scale)
        self.look((0.3, 2.2, 1.5 if case["camera"] == "panorama" else 4), (0.2, 0.7, 0))
        self.add_light(case.get("light"))
        self.add_ground(case.get("ground"))

    def point(self, place):
        return list(np.multiply(place, self.scale) + np.array([self.shift, 0, 0]))

    def look(self, position, target):
        self.camera |= {"position": self.point(position), "target": self.point(target)}

    def add_light(self, kind):
        if kind is None:
            return
        self.environment = {"file": "sun.exr"} if kind == "sun" else {"color": 0.05}
        glow = {"color": 0, "emission": 60}
        if kind == "lamp":
            self.others.append(placed("sphere", glow, LIGHT_PLACE))
        elif kind == "glowing mesh":
            self.others.append(placed("mesh", glow | {"emission": {"file": "noise.png", "factor": 200}}, LIGHT_PLACE))
        elif kind == "panel":
            self.environment["panels"] = [
                {"name": "key", "direction": PANEL_DIRECTION, "size": [25, 15], "intensity": 30}
            ]
        elif kind == "hidden rectangle":
            transform = {"translate": list(LIGHT_PLACE), "rotate": [90, 0, 0]}
            self.others.append({"type": "rectangle", "visible": False, "transform": transform, "material": glow})
        elif kind == "directional":
            self.lights.append({"type": kind, "direction": list(-TO_LIGHT), "intensity": 3})
        elif kind != "sun":
            light = {"type": kind, "position": self.point(LIGHT_PLACE), "intensity": 50 * self.scale**2}
            self.lights.append(light | ({"direction": list(-TO_LIGHT)} if kind == "spot" else {}))

    def add_ground(self, kind):
        if kind in ("floor", "catcher", "background"):
            material = {"color": 1} if kind == "floor" else {"type": "shadow_catcher"}
            self.others.append({"type": "plane", "material": material})
        if kind == "giant":
            self.others.append({"type": "sphere", "center": [0, -1000, 0], "radius": 1000, "material": {"color": 1}})
        if kind == "dome":
            self.environment["ground"] = {"height": 1.7 * self.scale, "radius": 1e5 * self.scale}
        if kind == "background":
            self.film["background"] = 1

    def enclose(self, hatch):
        self.others.append({"type": "mesh", "file": "room.obj", "material": {"color": 0.6}})
        if hatch:
            transform = {"scale": [2.4, 0.02, 2.4], "translate": [-1.4, 3.02, -0.4]}
            self.others.append({"type": "mesh", "file": "cube.obj", "material": hatch, "transform": transform})

    def scene(self):
        transform = {"scale": self.scale, "translate": [self.shift, 0, 0]}
        objects = [{"type": "group", "transform": transform, "objects": [*self.things, *self.others]}]
        sections = "camera", "film", "render", "environment", "lights"
        return {name: getattr(self, name) for name in sections} | {"objects": objects}
