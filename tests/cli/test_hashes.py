"""Scenes and maps keep the hashes that release 1.0.0 gave them, or its parts and checkpoints would be refused."""

import json
from pathlib import Path

import numpy as np

from model_files import ACESCG, CARD, CLAMP, MIRROR, NEAREST, card, pattern, write_gltf, write_image
from program import ProgramTest

# Taken from the headers that release 1.0.0 wrote. Never make them anew.
PINNED = json.loads((Path(__file__).parents[1] / "stored" / "1.0-hashes.json").read_text(encoding="utf-8"))

IMAGES = ["a.png", "b.png", "c.png", "d.png"]
MOVED = {"scale": [1, 2, 0.5], "rotate": [10, 20, 30], "translate": [0.5, -1, 2]}
SHEARED = {"matrix": [[-1, 0.25, 0, 1], [0, 1, 0, 2], [0, 0, 2, 3], [0, 0, 0, 1]]}
MATERIALS = {
    "default": {},
    "diffuse": {"type": "diffuse", "color": [0.1, 0.2, 0.3], "emission": [1, 2, 3]},
    "hex-colour": {"color": "#ffe29b"},
    "mirror-default": {"type": "mirror"},
    "mirror": {"type": "mirror", "color": 0.7, "emission": 2},
    "glass-default": {"type": "glass"},
    "glass": {"type": "glass", "color": [0.9, 0.8, 0.7], "roughness": 0.3, "ior": 1.33, "emission": 0.5},
    "pbr-default": {"type": "pbr"},
    "pbr": {"type": "pbr", "color": [0.6, 0.5, 0.4], "metallic": 0.25, "roughness": 0.2, "ior": 1.7, "emission": 4},
    "pbr-coated": {"type": "pbr", "clearcoat": 0.75, "clearcoat_roughness": 0.1},
    "catcher": {"type": "shadow_catcher"},
}
SECTIONS = {
    "empty": {"objects": []},
    "perspective": {"camera": {"position": [1, 2, 3], "target": [0, 1, 0], "up": [0.1, 1, 0], "fov": 25}},
    "orthographic": {"camera": {"type": "orthographic", "view_height": 3}},
    "panorama": {"camera": {"type": "panorama", "position": [0, 3, 0], "target": [0, 0, 0]}},
    "film": {"film": {"width": 3, "height": 5, "filter": "box", "exposure": 2, "tonemap": "agx"}},
    "path": {"render": {"samples": 1}},
    "path-keys": {"render": {"samples": 2, "seed": 7, "max_bounces": 3}},
    "lens": {"camera": {"aperture": 0.1}},
    "focus": {"camera": {"aperture": 0.1, "focus_distance": 2}},
    "clamp": {"render": {"integrator": "raycast", "clamp": 10, "multiscatter": False}},
    "map-constant": {"environment": {"color": [0.5, 1, 2], "intensity": 3}},
    "map-keys": {"environment": {"file": "sky.exr", "intensity": 2, "rotation": 45, "layout": "mitsuba"}},
    "map-threejs": {"environment": {"file": "sky.exr", "layout": "threejs", "visible": False}},
    **{
        f"map-{name}": {"environment": {"file": name}} for name in ("acescg.exr", "negative.exr", "negative-acescg.exr")
    },
    **{f"map-{name}": {"environment": {"file": name}} for name in ("rec709.exr", "sky.pfm", "a.png")},
}


def texture(index, **keys):
    return {"index": index, **keys}


def coloured(index, **keys):
    return {"pbrMetallicRoughness": {"baseColorTexture": texture(index)}, **keys}


def mesh(file, **keys):
    return {"type": "mesh", "file": file, **keys}


def transformed(**keys):
    return texture(0, extensions={"KHR_texture_transform": keys})


EVERY_ROLE = {
    "pbrMetallicRoughness": {
        "baseColorFactor": [0.9, 0.8, 0.7, 1],
        "baseColorTexture": texture(3),
        "metallicFactor": 0.5,
        "roughnessFactor": 0.75,
        "metallicRoughnessTexture": texture(2),
    },
    "normalTexture": texture(1, scale=0.5),
    "emissiveFactor": [1, 0.5, 0.25],
    "emissiveTexture": texture(0),
    "occlusionTexture": texture(2),
    "extensions": {
        "KHR_materials_ior": {"ior": 1.4},
        "KHR_materials_emissive_strength": {"emissiveStrength": 3},
        "KHR_materials_transmission": {"transmissionFactor": 0.5, "transmissionTexture": texture(1)},
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.75,
            "clearcoatTexture": texture(2),
            "clearcoatRoughnessFactor": 0.25,
            "clearcoatRoughnessTexture": texture(3),
        },
    },
}
# The arguments of `write_gltf` for each model.
GLTF = {
    "plain": {"materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}, {}]},
    "no-material": {"materials": [], "meshes": [{"primitives": [card()]}], "nodes": [{"mesh": 0}]},
    "every-role": {"materials": [EVERY_ROLE], "meshes": [{"primitives": [card(0, CARD)]}]},
    "normal-without-tangents": {"materials": [{"normalTexture": texture(1)}]},
    "textures-with-zero-factors": {
        "materials": [
            {
                "emissiveTexture": texture(0),
                "extensions": {"KHR_materials_clearcoat": {"clearcoatTexture": texture(1)}},
            }
        ]
    },
    "unused-images": {"materials": [coloured(2)]},
    "unused-material": {"materials": [coloured(0), coloured(1)], "nodes": [{"mesh": 1}]},
    "shared-image": {"materials": [coloured(1, emissiveFactor=[1, 1, 1], emissiveTexture=texture(1)), coloured(1)]},
    "equal-factors": {"materials": [coloured(1, name="paint"), coloured(0, name="trim"), {"name": "bare"}]},
    "equal-materials": {"materials": [coloured(0), coloured(0)]},
    "double-sided": {"materials": [coloured(0, doubleSided=True)]},
    "samplers": {
        "materials": [coloured(0), coloured(1)],
        "samplers": [{"magFilter": NEAREST, "wrapS": CLAMP}, {"wrapS": MIRROR, "wrapT": CLAMP}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 0, "sampler": 1}],
    },
    "texture-transform": {
        "materials": [
            {
                "pbrMetallicRoughness": {
                    "baseColorTexture": transformed(offset=[0.25, 0.5], rotation=0.5, scale=[2, 3])
                },
                "normalTexture": transformed(texCoord=1),
                "emissiveFactor": [1, 1, 1],
                "emissiveTexture": texture(1, texCoord=1),
            }
        ],
        "meshes": [{"primitives": [card(0, CARD)]}],
    },
    "alpha-modes": {
        "materials": [
            coloured(0, alphaMode="MASK", alphaCutoff=0.25),
            coloured(0, alphaMode="BLEND"),
            {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}},
            {"alphaMode": "OPAQUE", "alphaCutoff": 0.75, "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}},
        ]
    },
    "vertex-colours": {
        "materials": [{"name": "paint"}],
        "meshes": [{"primitives": [card(0, ["POSITION", "COLOR_0"]), card(0), card(None, ["POSITION", "COLOR_0"])]}],
    },
    "instances": {
        "materials": [coloured(0), coloured(1)],
        "nodes": [
            {"mesh": 1, "children": [1, 2], "scale": [1, -2, 1]},
            {"mesh": 0, "translation": [0, 0, -1], "rotation": [0, 0.6, 0, 0.8]},
            {"mesh": 1, "translation": [3, 0, 0]},
            {"mesh": 0},
        ],
    },
}
OBJ = """mtllib cards.mtl
v -1 -1 0
v 1 -1 0
v 1 1 0
v -1 1 0.5
vt 0 0
vt 1 0
vt 1 1
vt 0 1
vn 0 0 1
f 1 2 3
g one
usemtl paint
f 1/1/1 2/2/1 3/3/1 4/4/1
usemtl trim
s 1
f 1/1 2/2 3/3
f 1/1 3/3 4/4
g two
usemtl paint
f 2/2/1 3/3/1 4/4/1
usemtl leaf
f 1/1 2/2 4/4
usemtl water
f 1 3 4
usemtl veil
f 2 3 4
"""
MTL = """newmtl paint
Kd 0.5 0.6 0.7
map_Kd -o 0.25 0.5 -s 2 3 b.png
Ks 1 1 1
Ns 250
newmtl unused
map_Kd d.png
newmtl trim
Pr 0.25
Pm 1
Ke 1 2 3
map_Ke -clamp on c.png
norm -bm 0.5 b.png
newmtl leaf
map_Kd a.png
map_d a.png
newmtl water
illum 7
Ni 1.33
Tf 0.9 0.8 0.7
newmtl veil
Kd 0.25 0.25 0.25
d 0.5
"""
COLOURED_OBJ = "v -1 -1 0 1 0 0\nv 1 -1 0 0 0.5 0\nv 1 1 0 0 0 0.25\nf 1 2 3\n"


def ply(properties, *vertices):
    header = ["ply", "format ascii 1.0", "element vertex 4", *(f"property {item}" for item in properties)]
    faces = ["element face 1", "property list uchar int vertex_indices", "end_header"]
    return "\n".join([*header, *faces, *vertices, "4 0 1 2 3", ""])


XYZ = ["float x", "float y", "float z"]
TEXT_FILES = {
    "cards.obj": OBJ,
    "cards.mtl": MTL,
    "coloured.obj": COLOURED_OBJ,
    "plain.ply": ply(XYZ, "-1 -1 0", "1 -1 0", "1 1 0", "-1 1 0"),
    "coloured.ply": ply(
        [*XYZ, "float nx", "float ny", "float nz", "float s", "float t", "uchar red", "uchar green", "uchar blue"],
        "-1 -1 0 0 0 1 0 0 255 0 10",
        "1 -1 0 0 0.6 0.8 1 0 128 64 32",
        "1 1 0 0 0 1 1 1 0 255 0",
        "-1 1 0 0 0 1 0 1 1 2 3",
    ),
}
GOLD = {"type": "pbr", "color": [1, 0.75, 0.25], "metallic": 1}
BALL = {"type": "sphere", "center": [1, 0, 0], "radius": 0.5}
NESTED = [
    {"type": "plane", "point": [0, -1, 0], "normal": [0, 2, 1], "transform": SHEARED},
    {
        "type": "group",
        "material": "gold",
        "transform": MOVED,
        "objects": [
            BALL,
            {"type": "group", "transform": {"scale": 2}, "objects": [BALL | {"material": {"color": 0.5}}]},
        ],
    },
    BALL | {"material": "gold", "transform": {"translate": [0, 1, 0]}},
    BALL | {"material": {"color": 0.5}},
]
SCENES = {
    **SECTIONS,
    **{f"material-{name}": {"objects": [BALL | {"material": keys}]} for name, keys in MATERIALS.items()},
    **{f"gltf-{name}": {"objects": [mesh(f"{name}.gltf")]} for name in GLTF},
    **{f"model-{name}": {"objects": [mesh(name)]} for name in TEXT_FILES if name != "cards.mtl"},
    "groups": {"materials": {"unused": {"type": "glass"}, "gold": GOLD}, "objects": NESTED},
    "all-materials": {"materials": MATERIALS, "objects": [BALL | {"material": name} for name in reversed(MATERIALS)]},
    "replaced-whole": {"objects": [mesh("every-role.gltf", material=GOLD), mesh("coloured.ply", material=GOLD)]},
    "replaced-by-group": {"objects": [{"type": "group", "material": GOLD, "objects": [mesh("cards.obj")]}]},
    "replaced-by-name": {
        "materials": {"paint": GOLD},
        "objects": [mesh("equal-factors.gltf"), mesh("cards.obj"), mesh("vertex-colours.gltf")],
    },
    "replaced-once": {"objects": [mesh("samplers.gltf", material=GOLD), mesh("samplers.gltf", transform=MOVED)]},
    "two-models": {"objects": [mesh("every-role.gltf", transform=MOVED), BALL, mesh("cards.obj", transform=SHEARED)]},
    "two-models-one-image": {"objects": [mesh("unused-images.gltf"), mesh("shared-image.gltf"), mesh("samplers.gltf")]},
    "one-model-twice": {"objects": [mesh("instances.gltf"), BALL, mesh("instances.gltf", transform=MOVED)]},
    "turned": {
        "camera": {"position": [1, 2, 6], "target": [0.5, 0, 0.25]},
        "environment": {"file": "acescg.exr", "rotation": 10},
        "materials": {"gold": GOLD},
        "objects": [*NESTED, BALL, mesh("instances.gltf"), mesh("cards.obj", transform=MOVED)],
    },
}
BASE = {
    "film": {"width": 4, "height": 2},
    "render": {"integrator": "raycast"},
    "environment": {"color": 1},
    "objects": [BALL],
}
# One lane builds fastest, and no hash depends on it.
FAST = ("--lanes", "1")
AS_RAYCAST = ("--size", "4x2", "--set", "render.integrator=raycast", "--set", "render.max_bounces=12")


class HashTest(ProgramTest):
    maxDiff = None

    def setUp(self):
        super().setUp()
        for seed, (name, shape) in enumerate(zip(IMAGES, [(4, 2, 4), (2, 2, 3), (3, 5, 3), (2, 1, 4)], strict=True)):
            write_image(self.folder / name, pattern(*shape, seed))
        sky = pattern(4, 2, 3, 0) / 64
        write_image(self.folder / "sky.exr", sky)
        write_image(self.folder / "acescg.exr", sky, ACESCG)
        write_image(self.folder / "rec709.exr", sky, (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329))
        write_image(self.folder / "negative.exr", sky - 1)
        write_image(self.folder / "negative-acescg.exr", sky - 1, ACESCG)
        (self.folder / "sky.pfm").write_bytes(b"PF\n4 2\n-1\n" + np.asarray(sky[::-1], "<f4").tobytes())
        for name, text in TEXT_FILES.items():
            (self.folder / name).write_text(text, encoding="utf-8")
        for name, arguments in GLTF.items():
            write_gltf(self.folder / f"{name}.gltf", images=IMAGES, **arguments)
        for name, sections in SCENES.items():
            scene = BASE | sections
            scene["render"] = {"max_bounces": 12} | scene.get("render", {})  # the default of 1.0.0
            (self.folder / f"{name}.json").write_text(json.dumps(scene), encoding="utf-8")

    def assert_pinned(self, group, *arguments):
        """Renders a batch, and compares each output's scene hash and map hash with those of PINNED[group]."""
        self.run_program("batch", *arguments, "-o", group, *FAST)
        found = {}
        for path in sorted((self.folder / group).iterdir()):
            header = self.open_image(f"{group}/{path.name}").spec()
            found[path.stem] = f"{header.getattribute('ibl:sceneHash')} {header.getattribute('ibl:mapHash')}"
        self.assertEqual(found, PINNED[group])

    def test_scenes(self):
        self.assert_pinned("scenes", *(f"{name}.json" for name in SCENES))

    def test_frames_of_a_turntable(self):
        for turn in "objects", "camera", "environment":
            with self.subTest(turn):
                self.assert_pinned(f"turning-{turn}", "turned.json", "--turntable", "3", "--turn", turn)

    def test_models_and_maps_in_place_of_a_scene(self):
        self.run_program("batch", "acescg.exr", "-o", "shorthands", *FAST, *AS_RAYCAST)
        light = "--environment", "uniform"  # the default of 1.0.0
        self.assert_pinned("shorthands", "instances.gltf", "cards.obj", "coloured.ply", *light, *AS_RAYCAST)

    def test_a_model_that_turns_under_each_map(self):
        maps = ("--environments", "sky.exr", "--environments", "acescg.exr")
        self.assert_pinned("under-maps", "instances.gltf", "--turntable", "2", *maps, *AS_RAYCAST)
