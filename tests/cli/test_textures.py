"""Textures of scene files, and models' tangents and images. Most pictures look at one point of a surface."""

import numpy as np
import OpenImageIO

from model_files import write_gltf, write_image
from program import ProgramTest

RAMP = 64
TILT = np.array([0.36, 0.48, 0.8])


def unit(vector):
    return np.divide(vector, np.linalg.norm(vector))


def from_srgb(level):
    return ((level + 0.055) / 1.055) ** 2.4


def write_as(path, pixels, form, **attributes):
    spec = OpenImageIO.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], form)
    for name, value in attributes.items():
        spec.attribute(name, value)
    output = OpenImageIO.ImageOutput.create(str(path))
    assert output.open(str(path), spec) and output.write_image(pixels), output.geterror()
    output.close()


class TextureTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        u, v = np.meshgrid(*[(np.arange(RAMP) + 0.5) / RAMP] * 2)
        write_image(self.folder / "uv.exr", np.dstack([u, v, np.ones_like(u)]))
        write_image(self.folder / "tilt.exr", [[(TILT + 1) / 2]])

    def write_view(self, objects, target, towards, light=1) -> None:
        """A spare object makes all scenes alike in what the kernels must do, so that these are built once."""
        spare = {"alpha": 0.5, "emission": "uv.exr", "bump": "uv.exr"}
        (self.folder / "spare.obj").write_text("v 90 90 90\nv 90 90 90.001\nv 90 90.001 90\nf 1 2 3\n")
        spares = [
            {
                "type": "sphere",
                "center": [90, 90, 90],
                "radius": 1e-3,
                "material": spare,
                "transform": {"scale": [1, 2, 1]},
            },
            {"type": "mesh", "file": "spare.obj", "material": {}},
        ]
        position = np.add(target, 4 * unit(towards)).tolist()
        camera = {
            "type": "orthographic",
            "position": position,
            "target": list(target),
            "view_height": 1e-4,
            "up": [1, 7, 3],
        }
        film = {"width": 2, "height": 2, "filter": "box"}
        render = {"samples": 1024, "caustics": "paths"}
        self.write_scene(
            "scene.json",
            camera=camera,
            film=film,
            render=render,
            environment={"color": light},
            objects=objects + spares,
        )

    def seen(self, shape, target, towards, light=1):
        self.write_view([shape], target, towards, light)
        return self.render().mean((0, 1))[:3]

    def normal(self, shape, target, towards):
        self.write_view([shape], target, towards)
        pixel = self.render("--layers", "normal", "--samples", "4").mean((0, 1))
        names = self.open_image("out.exr").spec().channelnames
        return pixel[[names.index(f"normal.{axis}") for axis in "XYZ"]]

    def test_coordinates_of_round_shapes(self) -> None:
        own = unit([0.5, -0.3, -0.6])
        expected = [0.5 + np.arctan2(own[0], own[2]) / (2 * np.pi), np.arccos(own[1]) / np.pi, 1]
        glowing = {"color": 0, "emission": "uv.exr"}
        for scale in ([1, 1, 1], [2, 0.5, -1]):
            ball = {"type": "sphere", "material": glowing, "transform": {"scale": scale}}
            self.assert_close(self.seen(ball, own * scale, own / scale, light=0), expected, 1e-4)

    def test_coordinates_of_a_plane_are_scaled_then_turned_then_moved(self) -> None:
        texture = {"file": "uv.exr", "scale": [2, 3], "rotation": 90, "offset": [0.2, 0.6], "factor": 5}
        wall = {"type": "plane", "point": [1, 1, 0], "normal": [0, 0, 1], "material": {"color": 0, "emission": texture}}
        # On this wall v runs down, so the point has u = 0.2 and v = 0.1.
        self.assert_close(self.seen(wall, [1.2, 0.9, 0], [0, 0, 1], light=0), np.array([0.5, 0.2, 1]) * 5, 1e-3)

    def test_a_textured_lamp_lights_with_the_side_that_it_shows(self) -> None:
        write_image(self.folder / "halves.exr", [[[9.0, 0, 0]]] * RAMP + [[[0, 9.0, 0]]] * RAMP)
        lamp = {"type": "sphere", "center": [0, 3, 0], "material": {"color": 0, "emission": "halves.exr"}}
        self.write_view([lamp, {"type": "plane", "material": {"color": 1}}], [0, 0, 0], [1, 0.2, 0], light=0)
        red, green = self.render().mean((0, 1))[:2]
        self.assert_close(green, 9 / 3**2, 0.02)
        self.assertLess(red, 0.01)

    def test_depths_and_ranges(self) -> None:
        write_as(self.folder / "deep.png", np.full((1, 1, 3), 30000, np.uint16), "uint16")
        write_as(self.folder / "half.exr", np.array([[[0.25, 3, -1]]], np.float32), "half")
        for color, expected in (
            ("deep.png", from_srgb(30000 / 65535)),
            ({"file": "deep.png", "color_space": "linear", "factor": [1, 2, 3]}, [30000 / 65535, 60000 / 65535, 1]),
            ("half.exr", [0.25, 1, 0]),
        ):
            self.write_view([{"type": "plane", "material": {"color": color}}], [0, 0, 0], [0, 1, 0])
            self.assert_close(self.render("--set", "render.integrator=raycast")[0, 0, :3], expected, 2e-6)

    def test_holes_in_a_ball_show_its_far_side(self) -> None:
        ball = {"type": "sphere", "material": {"color": 0, "emission": 1, "alpha": 0.25}}
        self.assert_close(self.seen(ball, [0, 0, 0], [1, 0, 0], light=0), 1 - 0.75**2, 0.03)
        ball["material"] = {"color": 0, "emission": "uv.exr", "alpha": "uv.exr", "alpha_mode": "mask"}
        self.assert_close(self.seen(ball, [0, 0, 0], [-1, 0, 0], light=0), [0.75, 0.5, 1], 1e-4)

    def test_normal_maps_follow_the_shape_and_their_transform(self) -> None:
        x, y, z = TILT
        for keys, expected in (
            ({}, [z, y, -x]),
            ({"directx": True}, [z, -y, -x]),
            ({"scale": [-1, 1]}, [z, y, x]),
            ({"rotation": 90}, [z, -x, -y]),
        ):
            ball = {"type": "sphere", "material": {"normal": {"file": "tilt.exr"} | keys}}
            self.assert_close(self.normal(ball, [1, 0, 0], [1, 0, 0]), expected, 1e-3)

    def test_a_tilted_normal_loses_no_light(self) -> None:
        ball = {"type": "sphere", "material": {"color": 1, "normal": "tilt.exr"}}
        self.assert_close(self.seen(ball, [1, 0, 0], [1, 0, 0]), 1, 0.01)

    def test_bump_has_the_slope_of_its_heights(self) -> None:
        material = {"bump": {"file": "uv.exr", "scale": 2}, "bump_height": 0.25}
        floor = {"type": "plane", "material": material}
        self.assert_close(self.normal(floor, [0.2, 0, 0.2], [0, 1, 0]), unit([-0.5, 1, 0]), 1e-3)
        ball = {
            "type": "sphere",
            "radius": 2,
            "material": {"bump": {"file": "uv.exr", "channel": "g"}, "bump_height": 1},
        }
        self.assert_close(self.normal(ball, [0, 0, 2], [0, 0, 1]), unit([0, 1 / (2 * np.pi), 1]), 1e-3)

    def test_made_tangents_are_the_mean_of_the_faces_but_not_across_a_mirror(self) -> None:
        """Two faces in z = 0 meet at x = 0 with equal angles. On the right u grows along X."""
        x, y, z = TILT
        for left, right in (("-1 0.5", unit(np.add(unit([1, 0.5, 0]), [1, 0, 0]))), ("1 0", np.array([1, 0, 0]))):
            corners = "v 0 -1 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\n"
            faces = "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1\n"
            (self.folder / "pair.obj").write_text(f"{corners}vt 0 -1\nvt 1 0\nvt 0 1\nvt {left}\n{faces}")
            mesh = {"type": "mesh", "file": "pair.obj", "material": {"normal": "tilt.exr"}}
            expected = right * x + np.cross([0, 0, 1], right) * y + [0, 0, z]
            self.assert_close(self.normal(mesh, [1e-4, 0, 0], [0, 0, 1]), expected, 1e-3)

    def test_a_set_is_the_keys_that_its_names_stand_for(self) -> None:
        def scene_hash(**keys):
            self.write_view([{"type": "plane", "material": {"type": "pbr"} | keys}], [0, 0, 0], [0, 1, 0])
            self.render("--set", "render.integrator=raycast")
            return self.open_image("out.exr").spec()["ibl:sceneHash"]

        (self.folder / "set").mkdir()
        for level, word in enumerate(["diff", "arm", "nor_dx", "ao", "disp", "translucent"]):
            write_image(self.folder / f"set/rough_metal_{word}_2k.png", np.full((1, 1, 3), level, np.uint8))
        keys = {
            "color": "set/rough_metal_diff_2k.png",
            "roughness": {"file": "set/rough_metal_arm_2k.png", "channel": "g"},
            "metallic": {"file": "set/rough_metal_arm_2k.png", "channel": "b"},
            "normal": {"file": "set/rough_metal_nor_dx_2k.png", "directx": True},
        }
        whole = scene_hash(textures="set")
        self.assertEqual(whole, scene_hash(**keys))
        self.assertEqual(scene_hash(textures="set", metallic=0), scene_hash(**keys | {"metallic": 0}))
        write_image(self.folder / "set/rough_metal_diff_2k.png", np.full((1, 1, 3), 99, np.uint8))
        self.assertNotEqual(whole, scene_hash(textures="set"))

    def test_faults_name_their_key(self) -> None:
        (self.folder / "twice").mkdir()
        for name in ("a_color.png", "b_color.png"):
            write_image(self.folder / "twice" / name, np.zeros((1, 1, 3), np.uint8))
        for keys, words in (
            ({"color": "gone.png"}, "color: gone.png"),
            ({"color": "red"}, "must be a colour"),
            ({"ior": "uv.exr"}, "ior: must be a number"),
            ({"normal": 1}, "normal: must be the name of a file"),
            ({"color": {"file": "uv.exr", "scael": 2}}, 'did you mean "scale"'),
            ({"roughnes": 1}, 'did you mean "roughness"'),
            ({"textures": "gone"}, "no such folder"),
            ({"textures": "."}, "no image there"),
            ({"textures": "twice"}, "could be its color"),
        ):
            self.write_scene("scene.json", materials={"m": {"type": "pbr"} | keys})
            self.assertIn(words, self.run_program("scene.json", status=2).stderr)
        before = (self.folder / "uv.exr").read_bytes()
        self.write_scene("scene.json", materials={"m": {"color": "uv.exr"}})
        self.run_program("scene.json", "-o", "uv.exr", status=2)
        self.assertEqual(before, (self.folder / "uv.exr").read_bytes())

    def write_card(self, texture, images) -> None:
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
        names = list(texture["extensions"])
        write_gltf(
            self.folder / "card.gltf",
            [material],
            images,
            textures=[texture],
            extensionsUsed=names,
            extensionsRequired=names,
        )
        self.write_view([{"type": "mesh", "file": "card.gltf"}], [0, 0, 0], [0, 0, 1])

    def test_webp_and_basis(self) -> None:
        # A lossless image of one texel, (200, 100, 50).
        webp = bytes.fromhex("524946461e000000574542505650384c110000002f000000000750b22257a6ff8188e87f0000")
        (self.folder / "one.webp").write_bytes(webp)
        write_image(self.folder / "one.png", np.array([[[200, 100, 50]]], np.uint8))
        basis = {"extensions": {"KHR_texture_basisu": {"source": 1}}}
        for texture, images in (
            (basis | {"source": 0}, ["one.png", "gone.ktx2"]),
            ({"extensions": {"EXT_texture_webp": {"source": 0}}}, ["one.webp"]),
        ):
            self.write_card(texture, images)
            color = self.render("--set", "render.integrator=raycast")[0, 0, :3]
            self.assert_close(color, from_srgb(np.array([200, 100, 50]) / 255))

        huge = b"VP8X" + bytes([10] + [0] * 7) + b"\xff" * 6
        for damaged in (
            webp[:-4],
            webp[:25] + b"\xff" * (len(webp) - 25),
            b"RIFF" + bytes([len(webp) + 10, 0, 0, 0]) + b"WEBP" + huge + webp[12:],
        ):
            (self.folder / "one.webp").write_bytes(damaged)
            self.assertRegex(self.run_program("scene.json", status=2).stderr, r"one\.webp.*(damaged|cut short)")
        self.write_card(basis, ["one.png", "gone.ktx2"])
        self.assertRegex(self.run_program("scene.json", status=2).stderr, "KHR_texture_basisu.*ktxdecompress")
