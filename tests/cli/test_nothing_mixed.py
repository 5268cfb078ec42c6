"""Every edit moves the scene's hash, and the hash keeps two pictures from being mixed."""

import base64
import copy
import json
import shutil
from pathlib import Path

import numpy as np

from animated import Gltf
from model_files import CARD, CLAMP, MIRROR, NEAREST, card, pattern, write_gltf, write_image
from program import ProgramTest

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "scenes/scene.schema.json").read_text())
TINY = {"film": {"width": 2, "height": 2}, "render": {"integrator": "raycast"}, "environment": {"color": 1}}
OTHER_WORD = {
    "a.png": "b.png",
    "sky.exr": "dusk.exr",
    "m.gltf": "n.gltf",
    "set": "other set",
    "linear": "srgb",
    "g": "b",
    "perspective": "orthographic",
    "box": "blackman_harris",
    "blender": "mitsuba",
    "mask": "blend",
    "view": "turn",
    "MASK": "BLEND",
    "shadow": "floor",
    "spot": "point",
    "one": "two",
    "dark": "overcast",
    "disc": "rectangle",
}


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def changed(value):
    """None for a word that has no other. Whole numbers stay whole."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return OTHER_WORD.get(value)
    return {CLAMP: MIRROR, NEAREST: NEAREST + 1}.get(value, value + 1 if isinstance(value, int) else value * 0.9)


def with_each_change(document, within=()):
    """Yields the place and the changed document."""
    for path, value in leaves(document):
        if changed(value) is None or (within and path[0] not in within):
            continue
        edited = holder = copy.deepcopy(document)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = changed(value)
        yield path, edited


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
    if isinstance(schema, dict | list):
        for item in schema.values() if isinstance(schema, dict) else schema:
            yield from keys_of(item)


def triple(first):
    return [first, first + 0.05, first + 0.1]


PLACED = {"scale": [1.5, 2.5], "rotation": 10.0, "offset": [0.1, 0.2]}
PBR = {
    "type": "pbr",
    "color": {"file": "a.png", "color_space": "linear", "factor": triple(0.5), **PLACED},
    "roughness": {"file": "a.png", "channel": "g", "factor": 0.5},
    "normal": {"file": "a.png", "directx": True, "factor": 0.5},
    "bump": "a.png",
    "clearcoat_normal": "a.png",
    "alpha_mode": "mask",
    "solid": True,
    "priority": 2,
    **dict.fromkeys(["ior", "iridescence_ior", "iridescence_thickness", "attenuation_distance"], 1.6),
    **dict.fromkeys(["emission", "attenuation_color", "specular_color", "sheen_color"], triple(0.4)),
    "diffuse_transmission_color": triple(0.4),
    **dict.fromkeys(["metallic", "clearcoat", "clearcoat_roughness", "transmission", "dispersion", "alpha"], 0.6),
    **dict.fromkeys(["bump_height", "alpha_cutoff", "specular", "sheen_roughness", "diffuse_transmission"], 0.4),
    **dict.fromkeys(["iridescence", "anisotropy", "anisotropy_rotation"], 0.3),
}
MOVED = {"scale": triple(1.1), "rotate": triple(10.0), "translate": triple(0.1)}
SPOT = {"position": triple(1.0), "direction": triple(-1.0), "range": 9.0, "color": triple(0.5), "intensity": 2.0}
LENS = {"fov": 30.0, "view_height": 3.0, "aperture": 0.1, "focus_distance": 4.0}
CLOUDY = {"scatter_color": triple(0.5), "scatter_anisotropy": 0.3}
CLOUDY |= {"attenuation_color": triple(0.4), "attenuation_distance": 1.5}
SCENES = [
    {
        "camera": {
            "type": "perspective",
            "position": triple(3.0),
            "target": triple(0.1),
            "up": [0.1, 1.0, 0.2],
            **LENS,
        },
        "film": {"width": 2, "height": 2, "filter": "box", "background": triple(0.5), "exposure": 1.0},
        "render": {"integrator": "raycast", "max_bounces": 3, "clamp": 9.0, "multiscatter": True},
        "environment": {"file": "sky.exr", "intensity": 2.0, "rotation": 9.0, "layout": "blender"},
        "materials": {"all": PBR},
        "objects": [
            {"type": "sphere", "center": triple(0.1), "radius": 0.5, "material": "all", "transform": MOVED},
            {"type": "sphere", "material": {"type": "pbr", "textures": {"folder": "set", **PLACED}}},
            {"type": "plane", "point": triple(-2.0), "normal": triple(0.5)},
            {"type": "plane", "material": {"type": "shadow_catcher", "strength": 0.5, "fade": 2.0}},
        ],
        "lights": [{"type": "spot", "inner_cone_angle": 9.0, "outer_cone_angle": 30.0, **SPOT}],
    },
    TINY
    | {
        "camera": {"orbit": [20.0, 30.0], "margin": 0.2, "fit": "view"},
        "environment": {"color": triple(0.5), "visible": True, "ground": {"height": 2.0, "radius": 50.0}},
        "ground": "shadow",
        "objects": [{"type": "mesh", "file": "m.gltf", "lights": 2.0, "variant": "one", "edit": {"m": {"ior": 1.4}}}],
    },
    TINY
    | {
        "film": {"width": 2, "height": 2, "background": 1.0, "background_angle": 40.0},
        "environment": {
            "preset": "dark",
            "panels": [
                {"direction": [10.0, 20.0], "size": [30.0, 20.0], "roll": 9.0, "softness": 0.5, "color": triple(0.5)},
                {"highlight": [1.1, 0.9], "shape": "disc", "size": 20.0, "temperature": 3000.0, "intensity": 2.0},
            ],
        },
        "objects": [
            {"type": "sphere", "material": {"type": "glass"}},
            {"type": "rectangle", "size": [2.0, 3.0], "visible": False},
        ],
    },
    TINY
    | {
        "camera": {"intrinsics": [[2.0, 0, 1.1], [0, 2.5, 0.9], [0, 0, 1]]},
        "render": {"integrator": "raycast", "occlusion": True},
        "objects": [
            {"type": "sphere", "material": {"type": "glass", **CLOUDY}},
            {"type": "sphere", "material": {"type": "pbr", "subsurface": 0.5, "subsurface_radius": triple(0.1)}},
            {"type": "sphere", "material": {"type": "diffuse", "displacement": "a.png", "displacement_height": 0.1}},
            {"type": "mesh", "file": "m.gltf", "subdivide": 1, "normalize": False},
            {"type": "mesh", "file": "moving.gltf", "animation": 0, "time": 0.5},
        ],
    },
]
# They change neither the converged picture nor its layers, or are spelled out into keys that are changed here.
NOT_TRIED = {"$schema", "name", "description", "version", "samples", "seed", "caustics", "matrix"}
NOT_TRIED |= {"tonemap", "white_balance"}
# Another value there makes no valid scene.
FIXED = {("lights", 0, "type"), *(("camera", "intrinsics", *at) for at in [(0, 1), (1, 0), (2, 0), (2, 1), (2, 2)])}


def looked_up(index):
    moved = {"offset": [0.1, 0.2], "scale": [1.5, 2.5], "rotation": 0.3}
    return {"index": index, "texCoord": 0, "extensions": {"KHR_texture_transform": moved}}


def layer(name, **factors):
    """Each factor, and a texture for each that `textured` names."""
    textures = {f"{key}Texture": looked_up(0) for key in factors.pop("textured", ())}
    return {f"KHR_materials_{name}": factors | textures}


GLTF_MATERIAL = {
    "name": "m",
    "doubleSided": False,
    "alphaMode": "MASK",
    "alphaCutoff": 0.4,
    "emissiveFactor": triple(0.5),
    "emissiveTexture": looked_up(0),
    "normalTexture": looked_up(0) | {"scale": 0.5},
    "pbrMetallicRoughness": {
        "baseColorFactor": [*triple(0.5), 0.9],
        "metallicFactor": 0.5,
        "roughnessFactor": 0.5,
        "baseColorTexture": looked_up(0),
        "metallicRoughnessTexture": looked_up(0),
    },
    "extensions": layer("ior", ior=1.6)
    | layer("emissive_strength", emissiveStrength=2.0)
    | layer("dispersion", dispersion=0.5)
    | layer("volume", thicknessFactor=1.0, attenuationColor=triple(0.5), attenuationDistance=2.0)
    | layer("transmission", transmissionFactor=0.5, textured=["transmission"])
    | layer("anisotropy", anisotropyStrength=0.5, anisotropyRotation=0.5, textured=["anisotropy"])
    | layer("specular", specularFactor=0.5, specularColorFactor=triple(0.5), textured=["specular", "specularColor"])
    | layer("sheen", sheenColorFactor=triple(0.5), sheenRoughnessFactor=0.5, textured=["sheenColor", "sheenRoughness"])
    | layer(
        "clearcoat",
        clearcoatFactor=0.5,
        clearcoatRoughnessFactor=0.5,
        textured=["clearcoat", "clearcoatRoughness", "clearcoatNormal"],
    )
    | layer(
        "iridescence",
        iridescenceFactor=0.5,
        iridescenceIor=1.4,
        iridescenceThicknessMinimum=90.0,
        iridescenceThicknessMaximum=300.0,
        textured=["iridescence", "iridescenceThickness"],
    )
    | layer(
        "diffuse_transmission",
        diffuseTransmissionFactor=0.5,
        diffuseTransmissionColorFactor=triple(0.5),
        textured=["diffuseTransmission", "diffuseTransmissionColor"],
    ),
}


class EveryEditTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for seed, name in enumerate(["a.png", "b.png", "set/x_color.png", "other set/x_color.png"]):
            (self.folder / name).parent.mkdir(exist_ok=True)
            write_image(self.folder / name, pattern(2, 2, 4, seed))
        for level, name in enumerate(["sky.exr", "dusk.exr"]):
            write_image(self.folder / name, np.full((4, 8, 3), level + 1.0))
        self.model = self.write_model("m.gltf")
        self.write_model("n.gltf", shift=1.0)
        moving = Gltf().clip("slide", "translation", [0, 1], [[0, 0, 0], [1, 2, 0]])
        moving.clip("grow", "scale", [0, 1], [[1, 1, 1], [2, 2, 2]]).write(self.folder / "moving.gltf")

    def write_model(self, name, shift=0.0):
        variants = {"mappings": [{"material": 1, "variants": [1]}]}
        spot = {"innerConeAngle": 0.2, "outerConeAngle": 0.6}
        lamp = {"type": "spot", "color": triple(0.5), "intensity": 2.0, "range": 9.0, "spot": spot}
        write_gltf(
            self.folder / name,
            [GLTF_MATERIAL, {"name": "m"}],
            ["a.png", "b.png"],
            samplers=[{"wrapS": CLAMP, "wrapT": CLAMP, "magFilter": NEAREST}],
            textures=[{"source": 0, "sampler": 0}, {"source": 1}],
            meshes=[{"primitives": [card(0, CARD) | {"extensions": {"KHR_materials_variants": variants}}]}],
            nodes=[
                {"mesh": 0, "translation": triple(0.5 + shift), "scale": triple(1.5), "rotation": [0.5] * 4},
                {"translation": triple(2.0), "extensions": {"KHR_lights_punctual": {"light": 0}}},
            ],
            extensions={
                "KHR_lights_punctual": {"lights": [lamp]},
                "KHR_materials_variants": {"variants": [{"name": "one"}, {"name": "two"}]},
            },
        )
        return json.loads((self.folder / name).read_text())

    def check_all_differ(self, scenes):
        """`scenes` maps names for people to scenes."""
        files = [f"{number}.json" for number in range(len(scenes))]
        for file, scene in zip(files, scenes.values(), strict=True):
            (self.folder / file).write_text(json.dumps(scene))
        self.run_program("batch", *files, "-o", "out")
        by_hash = {}
        for number, name in enumerate(scenes):
            header = self.open_image(f"out/{number}.exr").spec()
            by_hash.setdefault((header["ibl:completeSceneHash"], header["ibl:mapHash"]), []).append(name)
        self.assertEqual([names for names in by_hash.values() if len(names) > 1], [])

    def check_models_differ(self, models, ending):
        for number, text in enumerate(models.values()):
            (self.folder / f"{number}.{ending}").write_text(text)
            (self.folder / f"{number}.obj").write_text(
                f"mtllib {number}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3\n"
            )
        model = "gltf" if ending == "gltf" else "obj"
        scenes = [TINY | {"objects": [{"type": "mesh", "file": f"{n}.{model}"}]} for n in range(len(models))]
        self.check_all_differ(dict(zip(models, scenes, strict=True)))

    def test_every_key_of_a_scene(self):
        tried = {key for scene in SCENES for path, _ in leaves(scene) for key in path}
        self.assertEqual(set(keys_of(SCHEMA)) - tried - NOT_TRIED, set())
        scenes = {"path": TINY | {"render": {"samples": 1}}, "raycast": TINY}
        for number, scene in enumerate(json.loads(json.dumps(SCENES))):  # so that no two keys share a list
            edits = [((), scene), *with_each_change(scene)]
            scenes |= {(number, path): edited for path, edited in edits if path not in FIXED}
        self.check_all_differ(scenes)

    def test_every_field_of_a_gltf(self):
        # Only whether the thickness is 0 counts, and a node's indices cannot be changed alone.
        inert = {"thicknessFactor", "mesh", "light", "sampler", "name"}
        edits = with_each_change(self.model, within=("materials", "samplers", "nodes", "extensions"))
        models = {path: edited for path, edited in edits if path[-1] not in inert} | {(): self.model}
        for attribute, view in zip(CARD, self.model["bufferViews"], strict=False):
            head, encoded = self.model["buffers"][0]["uri"].split(",")
            data = bytearray(base64.b64decode(encoded))
            data[view["byteOffset"] : view["byteOffset"] + 4] = np.float32(0.125).tobytes()
            models[attribute] = copy.deepcopy(self.model)
            models[attribute]["buffers"][0]["uri"] = f"{head},{base64.b64encode(data).decode()}"
        self.check_models_differ({name: json.dumps(model) for name, model in models.items()}, "gltf")

    def test_every_statement_of_an_mtl(self):
        lines = ["", "Kd .1 .2 .3", "Ke 1 1 1", "Pr .2", "Pm .5", "Ni 1.2", "d .5", "map_ORM a.png", "map_RMA a.png"]
        lines += [f"map_{kind} -imfchan {channel} a.png" for kind in ("Pm", "Pr", "d") for channel in "rgb"]
        lines += [f"{kind} {file}" for kind in ("map_Ke", "norm") for file in ("a.png", "b.png")]
        options = ["", "-colorspace linear", "-s 2 2", "-o .5 .5", "-clamp on"]
        lines += [f"map_Kd {option} a.png" for option in options]
        self.check_models_differ({line: f"newmtl a\nKd .5 .5 .5\nPr 1\nPm 1\n{line}\n" for line in lines}, "mtl")


class NoMixingTest(ProgramTest):
    def write_model(self, both_sides):
        write_gltf(self.folder / "m.gltf", [{"doubleSided": both_sides}])

    def test_an_edit_that_the_old_hash_misses_is_noticed(self):
        self.write_scene("scene.json", camera={"position": [0, 0, -2]}, objects=[{"type": "mesh", "file": "m.gltf"}])
        self.write_model(False)
        self.run_program("batch", "scene.json", "-o", "out")
        self.render("--sample-range", "0:8", output="a.exr")
        self.render("--samples", "8", "--checkpoint", "state")
        self.write_model(True)
        self.assertEqual(self.run_json("batch", "scene.json", "-o", "out", "--skip-existing")["skipped"], 0)
        self.render("--sample-range", "8:16", output="b.exr")
        self.assertIn("different scenes", self.run_program("merge", "a.exr", "b.exr", "-o", "m.exr", status=2).stderr)
        self.assertIn("another scene", self.run_program("scene.json", "--checkpoint", "state", status=2).stderr)

    def test_an_old_part_does_not_vouch_for_two_new_ones_that_differ(self):
        shutil.copytree(ROOT / "tests/stored/1.0-models", self.folder, dirs_exist_ok=True)
        as_before = "--set", "render.max_bounces=12"
        self.render(*as_before, "--sample-range", "4:6", output="a.exr")
        model = json.loads((self.folder / "cards.gltf").read_text())
        model["materials"][0]["doubleSided"] = not model["materials"][0].get("doubleSided")
        (self.folder / "cards.gltf").write_text(json.dumps(model))
        self.render(*as_before, "--sample-range", "6:8", output="b.exr")
        self.run_program("merge", "part.exr", "a.exr", "-o", "whole.exr")
        self.run_program("merge", "part.exr", "a.exr", "b.exr", "-o", "whole.exr", status=2)
