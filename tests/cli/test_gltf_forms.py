"""What the glTF specification allows, what exporters write, and properties of the wrong type."""

import base64
import copy
import json
import math
import struct

import numpy as np

from model_files import CARD, card, write_gltf, write_image
from program import ProgramTest

HALF = math.sqrt(0.5)
HIDDEN = {"KHR_node_visibility": {"visible": False}}
LIT = {"KHR_lights_punctual": {"light": 0}}
LENS = {"type": "perspective", "perspective": {"yfov": 1}}
BLACK = {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0}
VOLUME = {"KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.5, 1]}}
CLEAR = {"KHR_materials_transmission": {"transmissionFactor": 1}}


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def places_in(value, path=()):
    """The keys that lead to each value below this one."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places_in(value[key], (*path, key))


def literal_stream(elements, version):
    """Up to 16 rows of bytes as a meshopt stream of attributes, with every difference written out."""
    count, stride = elements.shape
    steps = np.diff(elements, axis=0, prepend=elements[:1]).view(np.int8).astype(int)
    columns = [column.tobytes() for column in ((steps << 1) ^ (steps >> 7)).astype(np.uint8).T]
    if version == 0:
        body = b"".join(b"\x03" + column + bytes(16 - count) for column in columns)
        return b"\xa0" + body + elements[0].tobytes().rjust(32, b"\0")
    tail = elements[0].tobytes() + bytes(stride // 4)
    return b"\xa1" + b"\xff" * (stride // 4) + b"".join(columns) + tail.rjust(24, b"\0")


class GltfTest(ProgramTest):
    def model(self, materials=({},), **sections):
        """Writes m.gltf, and gives its JSON."""
        write_gltf(self.folder / "m.gltf", list(materials), **sections)
        return json.loads((self.folder / "m.gltf").read_text())

    def save(self, model):
        (self.folder / "m.gltf").write_text(json.dumps(model))

    def facts(self, name="m.gltf"):
        return self.run_json("inspect", name)

    def refusal(self, name="m.gltf"):
        return self.run_program("inspect", name, status=2).stderr

    def middle(self, *objects, sky=1):
        """The colour of the cards at the origin, seen head on."""
        camera = {"type": "orthographic", "view_height": 0.01}
        meshes = [{"type": "mesh", "file": "m.gltf"} | keys for keys in objects or [{}]]
        film = {"width": 4, "height": 4}
        self.write_scene("scene.json", camera=camera, film=film, environment={"color": sky}, objects=meshes)
        return self.render()[..., :3].mean((0, 1))

    def scene_hash(self):
        return self.open_image("out.exr").spec().getattribute("ibl:sceneHash")


class MaterialsTest(GltfTest):
    def test_any_ior_reflects_what_fresnel_says(self):
        for ior, reflectance in (3, 0.25), (9, 0.64), (1000, (999 / 1001) ** 2), (0, 1), (1e30, 1):
            self.model([{"pbrMetallicRoughness": BLACK, "extensions": {"KHR_materials_ior": {"ior": ior}}}])
            self.assert_close(self.middle(), reflectance, 2e-3)

    def test_a_volume_counts_only_where_light_can_enter_it(self):
        def hash_with(extensions, metallic=0, **edit):
            self.model([{"pbrMetallicRoughness": BLACK | {"metallicFactor": metallic}, "extensions": extensions}])
            mesh = {"type": "mesh", "file": "m.gltf"} | ({"edit": {"*": edit}} if edit else {})
            self.write_scene("scene.json", objects=[mesh], render={"integrator": "raycast"})
            self.render()
            return self.scene_hash()

        self.assertEqual(hash_with(VOLUME), hash_with({}))
        self.assertEqual(hash_with(VOLUME | CLEAR, metallic=1), hash_with(CLEAR, metallic=1))
        self.assertEqual(hash_with(VOLUME | CLEAR, transmission=0), hash_with(CLEAR, transmission=0))
        self.assertNotEqual(hash_with(VOLUME | CLEAR), hash_with(CLEAR))
        self.assertNotEqual(hash_with(VOLUME, transmission=1), hash_with({}, transmission=1))

    def test_an_opaque_surface_with_a_volume_stays_inside_glass(self):
        glowing = {"pbrMetallicRoughness": BLACK, "emissiveFactor": [1, 0.5, 0.25], "extensions": VOLUME}
        air = {"KHR_materials_volume": {"thicknessFactor": 1}, "KHR_materials_ior": {"ior": 1}}
        glass = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}, "extensions": CLEAR | air}
        tilted = {"mesh": 0, "rotation": [0.1, 0, 0, math.sqrt(0.99)]}  # so that its box is the larger
        self.model([glowing, glass], nodes=[tilted, {"mesh": 1, "translation": [0, 0, 1]}])
        self.assert_close(self.middle(sky=0), [1, 0.5, 0.25], 0.01)


class NodesTest(GltfTest):
    def lit(self, kind, nodes):
        """What a white card at the origin shows of a light of intensity pi that a rig holds."""
        light = {"type": kind, "intensity": math.pi}
        rig = {"asset": {"version": "2.0"}, "nodes": nodes, "extensions": {"KHR_lights_punctual": {"lights": [light]}}}
        (self.folder / "rig.gltf").write_text(json.dumps(rig))
        self.model()
        return self.middle({"file": "rig.gltf"}, {"material": {"type": "diffuse", "color": 1}}, sky=0)

    def view(self, camera):
        """Where it stands, where it looks, and its up."""
        chosen = json.loads(self.run_program("m.gltf", "--camera", camera, "--print-scene").stdout)["camera"]
        ahead = np.subtract(chosen["target"], chosen["position"])
        return [chosen["position"], ahead / np.linalg.norm(ahead), chosen["up"]]

    def test_a_hidden_node_hides_all_below_it_but_cameras(self):
        nodes = [
            {"mesh": 0, "extensions": {"KHR_node_visibility": {}}},
            {"mesh": 0, "translation": [0, 0, 9], "children": [2], "extensions": HIDDEN},
            {"mesh": 0, "camera": 0, "extensions": {"KHR_node_visibility": {"visible": True}}},
        ]
        names = list(HIDDEN)
        self.model(nodes=nodes, cameras=[LENS], extensionsUsed=names, extensionsRequired=names)
        facts = self.facts()
        self.assertEqual([facts["triangles"], facts["bounds"]["max"], facts["warnings"]], [2, [1, 1, 0], []])
        self.assert_close(self.view("0"), [[0, 0, 9], [0, 0, -1], [0, 1, 0]])
        self.model(nodes=[{"mesh": 0, "extensions": HIDDEN}], extensionsUsed=names)
        self.assert_close(self.middle(), 1)
        lamp = {"translation": [0, 0, 2], "extensions": LIT}
        self.assert_close(self.lit("point", [{"children": [1], "extensions": HIDDEN}, lamp]), 0)

    def test_no_scale_puts_a_light_out(self):
        lamp = {"translation": [0, 0, 2], "extensions": LIT}
        for scale in [1, 1, 1], [1, 1, 0], [0, 0, 0]:
            self.assert_close(self.lit("point", [lamp | {"scale": scale}]), 0.25, 1e-3)
        self.assert_close(self.lit("spot", [lamp | {"scale": [1, 1, 0]}]), 0.25, 1e-3)
        turned = {"rotation": [0, 0.5, 0, math.sqrt(0.75)], "scale": [0, 0, 0], "children": [1]}
        self.assert_close(self.lit("directional", [turned, lamp]), 0.5, 1e-3)
        flat = [0.5, 0, -math.sqrt(0.75), 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
        self.assert_close(self.lit("directional", [{"matrix": flat, "extensions": LIT}]), 0.5, 1e-3)

    def test_a_rig_needs_a_scene(self):
        self.model([], cameras=[LENS], nodes=[{"camera": 0}])
        self.assertEqual(self.facts()["bounds"], {"min": [0, 0, 0], "max": [0, 0, 0]})
        self.assertIn("m.gltf: the model has no triangles", self.run_program("m.gltf", status=2).stderr)
        self.model([], nodes=[{}])
        self.assertIn("no triangles", self.refusal())

    def test_each_node_of_a_camera_is_a_view_whatever_its_scale(self):
        scales = [[1, 1, 1], [2, 3, 4], [-1, 1, 1], [1, 1, 0], [1, 0, 1], [0, 0, 0]]
        nodes = [
            {"name": f"at {x}", "camera": 0, "translation": [x, 0, 0], "rotation": [0, HALF, 0, HALF], "scale": scale}
            for x, scale in enumerate(scales, 1)
        ]
        last = {"camera": 1, "translation": [0, 0, 7]}
        self.model(cameras=[LENS | {"name": "lens"}, LENS], nodes=[{"mesh": 0}, *nodes, last])
        self.assertEqual(self.facts()["cameras"], ["lens", "1", "at 2", "at 3", "at 4", "at 5", "at 6"])
        for x in range(1, 7):
            self.assert_close(self.view(f"at {x}"), [[x, 0, 0], [-1, 0, 0], [0, 1, 0]])
        self.assert_close([self.view(index)[0] for index in "012"], [[1, 0, 0], [0, 0, 7], [2, 0, 0]])


class ContainerTest(GltfTest):
    def test_unknown_chunks_are_passed_over(self):
        def write_glb(model, *chunks):
            text = json.dumps(model).encode()
            chunks = ((b"JSON", text + b" " * (-len(text) % 4)), *chunks)
            body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
            (self.folder / "m.glb").write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)

        model = self.model()
        others = (b"BINX", b"1234"), (b"NOTE", b"")
        write_glb(model, *others)
        self.assertEqual(self.facts("m.glb"), self.facts())
        binary = b"BIN\0", base64.b64decode(model["buffers"][0].pop("uri").split(",")[1])
        for chunks in (binary, *others), (*others, binary):
            write_glb(model, *chunks)
            self.assertEqual(self.facts("m.glb"), self.facts())
        write_glb(model, *others)
        self.assertIn("no binary chunk", self.refusal("m.glb"))

    def test_min_version_decides(self):
        for asset in {"version": "2.7"}, {"version": "2.1", "minVersion": "2.0"}, {"version": 2}:
            self.model(asset=asset)
            self.assertEqual(self.facts()["triangles"], 2)
        for least, cause in ("2.1", "a reader of glTF 2.1"), ("10.0", "glTF 10.0"), ("new", "no version"):
            self.model(asset={"version": "2.1", "minVersion": least})
            self.assertRegex(self.refusal(), "m.gltf: .*minVersion.*" + cause)

    def test_only_extensions_that_can_change_the_picture_are_warned_of(self):
        self.model(extensionsUsed=["KHR_xmp_json_ld", "EXT_lights_ies", "KHR_xmp", "EXT_texture_avif"])
        self.assertRegex("\n".join(self.facts()["warnings"]), "^.*EXT_lights_ies is not supported.*$")
        self.model(extensionsRequired=["KHR_xmp_json_ld", "EXT_texture_avif"])
        self.assertIn("requires the extension EXT_texture_avif", self.refusal())

    def pack(self, view, elements, version, fallback=False, **keys):
        """Compresses a buffer view of the card, which may keep its plain bytes in a fallback buffer."""
        primitive = card(0, ("POSITION", "COLOR_0"))
        model = self.model([{"extensions": {"KHR_materials_unlit": {}}}], meshes=[{"primitives": [primitive]}])
        stream = literal_stream(elements, version)
        spare = model["buffers"][0] | {"extensions": {"KHR_meshopt_compression": {"fallback": True}}}
        model["buffers"] += [
            {"byteLength": len(stream), "uri": data_uri(stream)},
            spare if fallback else spare | {"uri": None},
        ]
        keys |= {"buffer": 1, "byteLength": len(stream), "byteStride": elements.shape[1], "count": 4}
        extensions = {"KHR_meshopt_compression": keys | {"mode": "ATTRIBUTES"}}
        model["bufferViews"][view] |= {"buffer": 2, "byteLength": elements.size, "extensions": extensions}
        return model | {"extensionsUsed": list(extensions), "extensionsRequired": [] if fallback else list(extensions)}

    def is_too_new(self, need):
        """Whether the program says so of the file. That depends on the version of its meshoptimizer."""
        try:
            self.facts()
        except AssertionError:
            self.assertRegex(self.refusal(), f"m.gltf: the meshopt stream of buffer view .*{need}.*no fallback")
            return True
        return False

    def test_meshopt_streams_are_decoded_or_else_their_fallbacks_read(self):
        corners = np.array(CARD["POSITION"], "<f4")
        self.save(self.pack(0, (3 * corners).view(np.uint8), 0, fallback=True))
        self.assertEqual([self.facts()["bounds"]["max"], self.facts()["warnings"]], [[3, 3, 0], []])
        self.save(self.pack(0, (3 * corners).view(np.uint8), 1))
        if not self.is_too_new("version 1, which needs meshoptimizer 0.23"):
            self.assertEqual(self.facts()["bounds"]["max"], [3, 3, 0])
        self.save(self.pack(0, corners.view(np.uint8), 1, fallback=True))
        self.assertEqual(self.facts()["bounds"], {"min": [-1, -1, 0], "max": [1, 1, 0]})

    def test_the_meshopt_color_filter_is_decoded_or_named(self):
        colors = list(CARD).index("COLOR_0")
        model = self.pack(colors, np.array([[100, 30, 10, 255]] * 4, np.uint8), 0, filter="COLOR")
        model["accessors"][colors] |= {"componentType": 5121, "normalized": True}
        self.save(model)
        if not self.is_too_new("COLOR filter, which needs meshoptimizer 0.25"):
            self.assert_close(self.middle(), np.array([120, 110, 60]) / 255, 1e-3)


class TypesTest(GltfTest):
    def full_model(self):
        """It has only properties that are read, and each kind of them."""
        write_image(self.folder / "t.png", np.zeros((1, 1, 3), np.uint8))
        moved = {"KHR_texture_transform": {"offset": [0, 0], "scale": [1, 1], "rotation": 0, "texCoord": 0}}
        use = {"index": 0, "texCoord": 0, "extensions": moved}
        layers = {
            "clearcoat": {"clearcoatFactor": 1, "clearcoatNormalTexture": use | {"scale": 1}},
            "dispersion": {"dispersion": 1},
            "emissive_strength": {"emissiveStrength": 1},
            "ior": {"ior": 2},
            "iridescence": {"iridescenceThicknessMinimum": 1},
            "pbrSpecularGlossiness": {
                "diffuseFactor": [1, 1, 1, 1],
                "specularFactor": [1, 1, 1],
                "glossinessFactor": 1,
                "diffuseTexture": {"index": 0},
                "specularGlossinessTexture": {"index": 0},
            },
            "sheen": {"sheenColorFactor": [1, 1, 1]},
            "unlit": {},
        }
        material = {
            "name": "paint",
            "pbrMetallicRoughness": BLACK | {"baseColorTexture": use},
            "normalTexture": {"index": 0, "scale": 1},
            "alphaMode": "MASK",
            "alphaCutoff": 0.5,
            "doubleSided": True,
            "extensions": {f"KHR_materials_{name}": keys for name, keys in layers.items()} | VOLUME,
        }
        mappings = {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}}
        copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
        light = {"type": "spot", "color": [1, 1, 1], "intensity": 1, "range": 1, "spot": {"outerConeAngle": 1}}
        return self.model(
            [material],
            images=["t.png"],
            textures=[{"source": 0, "sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}],
            samplers=[{"wrapS": 33071, "magFilter": 9728}],
            meshes=[{"primitives": [card(0) | {"mode": 4, "targets": [{"POSITION": 0}], "extensions": mappings}]}],
            cameras=[LENS],
            nodes=[
                {"mesh": 0, "weights": [0], "scale": [1, 1, 1], "children": [1], "extensions": copies},
                {"camera": 0, "extensions": LIT | HIDDEN},
            ],
            scenes=[{"nodes": [0]}],
            extensionsUsed=list(LIT),
            extensions={"KHR_lights_punctual": {"lights": [light]}, "KHR_materials_variants": {"variants": [{}]}},
        )

    def test_every_property_of_the_wrong_type_is_an_error_that_names_its_place(self):
        model = json.loads(json.dumps(self.full_model() | {"scene": 0}))
        self.assertEqual(self.facts()["triangles"], 8)
        for path in places_in(model):
            # One item stands for its list, and an accessor's bounds are not read.
            if any(isinstance(key, int) and key > 0 for key in path[2 if path[0] == "nodes" else 0 :]):
                continue
            if {"min", "max"} & set(path):
                continue
            changed = owner = copy.deepcopy(model)
            for key in path[:-1]:
                owner = owner[key]
            owner[path[-1]] = True if isinstance(owner[path[-1]], str) else "1"
            self.save(changed)
            named = path[:-1] if isinstance(path[-1], int) or path[-3:-1] == (0, "attributes") else path
            place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in named)[1:]
            with self.subTest(path):
                self.assertIn(f"m.gltf: it is not valid glTF: {place}", self.refusal())

    def test_the_error_says_what_is_needed(self):
        self.model([{"doubleSided": "true"}])
        self.assertIn('doubleSided has the wrong type: it must be true or false, not "true"', self.refusal())
        self.model(nodes=[{"mesh": 0.5}])
        self.assertIn("nodes[0].mesh has the wrong type: it must be an integer, not 0.5", self.refusal())

    def test_what_exporters_write_is_read_where_it_is_unambiguous(self):
        material = {
            "name": 7,
            "normalTexture": None,
            "emissiveTexture": [],
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": None},
            "extensions": {"KHR_materials_unlit": [], "KHR_materials_ior": None, "ACME_note": "unread"},
        }
        node = {"mesh": 0.0, "children": {}, "matrix": [], "scale": [2, 2, 2], "skin": None, "extensions": []}
        self.model([material], nodes=[node])
        self.assertEqual([self.facts()["materials"], self.facts()["bounds"]["max"]], [["7"], [2, 2, 0]])
        self.assert_close(self.middle(), [1, 0.5, 0], 1e-3)
