"""The files that models and scenes name: where they may lie, their tiles, and the limit on their texels."""

import base64
import json
import os
import resource
import struct
import subprocess

import numpy as np

from model_files import write_gltf, write_image
from program import PROGRAM, ProgramTest

RED, GREEN, BLUE = np.eye(3)
TEXTURED = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
OUTSIDE = "--allow-files"
FORMATS = "gltf", "obj", "ply"


def huge_webp():
    """Sound, lossless and grey, with 16383 x 16383 texels: 268 million."""
    fields = [(0x2F, 8), (16382, 14), (16382, 14), (0, 7)]
    fields += [field for symbol in (128, 128, 128, 255, 0) for field in ((1, 1), (0, 1), (1, 1), (symbol, 8))]
    data = np.packbits([value >> i & 1 for value, count in fields for i in range(count)], bitorder="little").tobytes()
    data += bytes(8 + len(data) % 2)
    return b"RIFF" + struct.pack("<I", 12 + len(data)) + b"WEBPVP8L" + struct.pack("<I", len(data)) + data


class CompanionTest(ProgramTest):
    def path(self, name):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def paint(self, name, color, size=1):
        write_image(self.path(name), np.full((size, size, 3), 255 * np.array(color)).astype(np.uint8))

    def write_obj(self, name, mtl, library="m.mtl", span=(1, 1)):
        """A square of side 2, whose coordinates run from 0 to `span`."""
        u, v = span
        corners = f"v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt {u} 0\nvt {u} {v}\nvt 0 {v}\n"
        self.path(name).write_text(f"mtllib {library}\n{corners}usemtl a\nf 1/1 2/2 3/3 4/4\n")
        if mtl:
            (self.path(name).parent / library).write_text(f"newmtl a\n{mtl}\n")
        return name

    def write_model(self, kind, texture):
        name = f"pack/model/m.{kind}"
        if kind == "gltf":
            write_gltf(self.path(name), TEXTURED, [texture])
        elif kind == "obj":
            self.write_obj(name, f"map_Kd {texture}")
        else:
            properties = "".join(f"property float {key}\n" for key in "xyzuv")
            self.path(name).write_text(
                f"ply\nformat ascii 1.0\ncomment TextureFile {texture}\nelement vertex 3\n{properties}element face 1\n"
                "property list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n"
            )
        return name

    def stage(self, model, **keys):
        camera, film = {"type": "orthographic", "view_height": 2}, {"width": 8, "height": 8, "filter": "box"}
        self.write_scene("scene.json", camera=camera, film=film, objects=[{"type": "mesh", "file": model, **keys}])

    def picture(self, model, *options, **keys):
        """Under a white sky, a flat diffuse surface shows its own colour."""
        self.stage(model, **keys)
        return self.render(*options)[..., :3]

    def assert_read(self, model, *options):
        self.assertEqual(self.run_json("inspect", model, *options)["warnings"], [])

    def assert_refused(self, model, *options):
        self.assertIn(OUTSIDE, self.run_program("inspect", model, *options, status=2).stderr)


class PlacesTest(CompanionTest):
    def test_no_spelling_reaches_an_image_outside(self):
        self.paint("private/p.png", RED)
        whole = self.folder / "private/p.png"
        self.path("pack/model/link.png").symlink_to(whole)
        self.path("pack/model/door").symlink_to(whole.parent)
        self.path("pack/textures").symlink_to(whole.parent)
        spellings = ["../../private/p.png", r"..\..\PRIVATE\P.png", "%2e%2e/%2E%2E%2fprivate/p.png", str(whole)]
        for texture in [*spellings, whole.as_uri(), "link.png", "LINK.png", "door/p.png", "../textures/p.png"]:
            for kind in FORMATS:
                with self.subTest(texture=texture, kind=kind):
                    self.assert_refused(self.write_model(kind, texture))
                    self.assert_read(f"pack/model/m.{kind}", OUTSIDE, "private", OUTSIDE, "pack")

    def test_maps_and_libraries_that_may_be_missing_are_refused_too(self):
        self.paint("private/p.1001.png", RED)
        for key in "bump", "map_d", "map_Pr", "map_Ks", "norm":
            self.assert_refused(self.write_obj("pack/m.obj", f"{key} ../private/p.1001.png"))
        self.assert_refused(self.write_obj("pack/m.obj", "map_Kd ../private/p.<UDIM>.png"))
        self.assert_refused(self.write_obj("pack/n.obj", "Kd 1 0 0", library="../private/n.mtl"))

    def test_only_images_may_lie_beside_the_model(self):
        self.paint("pack/Textures/head/t.png", RED)
        self.paint("pack/textures-old/t.png", RED)
        self.paint("pack/t.png", RED)
        for kind in FORMATS:
            for texture in "../Textures/head/t.png", r"C:\Scans\head\T.PNG", "file:///C:/My%20Scans/head/t.png":
                self.assert_read(self.write_model(kind, texture))
            for texture in "../textures-old/t.png", "../t.png":
                self.assert_refused(self.write_model(kind, texture))
        self.assert_refused(self.write_obj("pack/model/n.obj", "Kd 1 0 0", library="../Textures/n.mtl"))
        self.assert_refused(self.with_buffer("../Textures/b.bin", "pack/Textures/b.bin"))

    def with_buffer(self, uri, file):
        write_gltf(self.path("pack/model/b.gltf"), [{}])
        model = json.loads(self.path("pack/model/b.gltf").read_text())
        self.path(file).write_bytes(base64.b64decode(model["buffers"][0]["uri"].partition(",")[2]))
        model["buffers"][0]["uri"] = uri
        self.path("pack/model/b.gltf").write_text(json.dumps(model))
        return "pack/model/b.gltf"

    def test_colons_and_percent_signs_in_a_buffers_name(self):
        for uri, name in ("scan%2012%3A30.bin", "scan 12:30.bin"), ("a1:2.bin", "a1:2.bin"), ("5%25.bin", "5%25.bin"):
            self.assert_read(self.with_buffer(uri, f"pack/model/{name}"))
        model = self.with_buffer("https://models.invalid/b.bin", "pack/model/b.bin")
        self.assertIn("is a URL", self.run_program("inspect", model, status=2).stderr)

    def test_a_pipe_is_not_opened(self):
        os.mkfifo(self.path("pack/model/pipe.png"))
        for kind in "gltf", "obj":
            self.assertIn("pipe.png", self.run_program("inspect", self.write_model(kind, "pipe.png"), status=2).stderr)

    def test_a_model_that_is_a_link_finds_the_files_of_its_target(self):
        self.paint("pack/model/t.png", RED)
        for kind in FORMATS:
            self.path(f"links/m.{kind}").symlink_to(self.folder / self.write_model(kind, "t.png"))
            self.assert_read(f"links/m.{kind}")

    def test_the_longest_match_wins(self):
        model = self.write_model("obj", r"C:\Scans\textures\head\diffuse.png")
        for name, color in ("model", RED), ("model/head", GREEN), ("textures/head", BLUE):
            self.paint(f"pack/{name}/diffuse.png", color)
            self.assert_close(self.picture(model), color)

    def test_every_command_takes_allowed_folders(self):
        self.paint("private/p.png", GREEN)
        model = self.write_model("obj", "../../private/p.png")
        self.assert_close(self.picture(model, OUTSIDE, "private"), GREEN)
        self.run_program("scene.json", "--print-scene", OUTSIDE, "private")
        self.run_program("batch", "scene.json", "-o", "out", OUTSIDE, "private")
        self.assert_close(self.read_image("out/scene.exr")[..., :3], GREEN)
        self.run_program("scene.json", "-o", "private/p.png", OUTSIDE, "private", status=2)
        self.assertIn("no such folder", self.run_program("scene.json", OUTSIDE, "gone", status=2).stderr)


class TilesTest(CompanionTest):
    def expected(self):
        """Of 2 x 2 squares, the upper right has no tile."""
        return np.array([[BLUE, [0, 0, 0]], [RED, GREEN]]).repeat(4, 0).repeat(4, 1)

    def paint_tiles(self, names):
        for name, color, size in zip(names, (RED, GREEN, BLUE), (1, 3, 8), strict=True):
            self.paint(name, color, size)

    def test_each_token_in_a_library_and_in_a_scene(self):
        udims, from_1, from_0 = ("1001", "1002", "1011"), ("u1_v1", "u2_v1", "u1_v2"), ("u0_v0", "u1_v0", "u0_v1")
        tokens = {"<UDIM>": udims, "%(UDIM)d": udims, "<UVTILE>": from_1, "u<U>_v<V>": from_1, "<u>_<v>": from_0}
        for index, (token, numbers) in enumerate(tokens.items()):
            with self.subTest(token):
                self.paint_tiles([f"t{index}.{number}.png" for number in numbers])
                name = f"t{index}.{token}.png"
                self.assert_close(self.picture(self.write_obj("m.obj", f"map_Kd {name}", span=(2, 2))), self.expected())
                self.assert_close(self.picture("m.obj", material={"color": name}), self.expected())

    def test_a_set_of_tiles_is_hashed_and_kept_from_outputs(self):
        self.paint_tiles([f"set/skin_BaseColor.{number}.png" for number in (1001, 1002, 1011)])
        model = self.write_obj("m.obj", "Kd 1 1 1", span=(2, 2))
        self.assert_close(self.picture(model, material={"textures": "set"}), self.expected())
        self.paint("set/skin_BaseColor.1002.png", RED, 3)
        self.render(output="later.exr")
        self.assertNotEqual(*(self.open_image(name).spec()["ibl:sceneHash"] for name in ("out.exr", "later.exr")))
        self.run_program("scene.json", "-o", "set/skin_BaseColor.1011.png", status=2)

    def test_missing_tiles_are_told(self):
        self.paint("t.1001.png", RED)
        self.stage(self.write_obj("m.obj", "map_Kd t.<UDIM>.png", span=(2, 1)))
        self.assertIn("has no tile (1002)", self.run_program("scene.json", "--print-scene").stderr)
        self.stage("m.obj", material={"color": "gone.<UDIM>.png"})
        self.assertIn("no file is a tile", self.run_program("scene.json", status=2).stderr)


class HighlightTest(CompanionTest):
    def test_a_black_map_is_matte_and_a_white_one_changes_nothing(self):
        def picture(more):
            return self.picture(self.write_obj("m.obj", f"Kd 0 0 0\nKs 0.5 0.5 0.5\nNs 1000\n{more}"))

        self.paint("black.png", (0, 0, 0))
        self.paint("white.png", (1, 1, 1))
        self.paint("red.png", RED)
        head_on = ((1.5 - 1) / (1.5 + 1)) ** 2
        self.assert_close(picture("map_Ks black.png"), 0)
        self.assert_close(picture("map_Ks white.png"), head_on, 1e-3)
        self.assert_close(picture("map_Ks red.png"), head_on * RED, 1e-3)


class LimitTest(CompanionTest):
    def test_all_textures_are_counted_before_any_is_decoded(self):
        """Eight of these images pass the limit. Each is damaged after its header, which only decoding would show."""
        image = huge_webp()
        names = [f"w{index}_color.webp" for index in range(8)]
        for name in names:
            for folder in ".", name + ".set":
                self.path(f"{folder}/{name}").write_bytes(image[:25] + b"\xff" * (len(image) - 25))

        def own(name):
            return {"type": "sphere", "material": {"color": name}}

        def of_set(name):
            return {"type": "sphere", "material": {"textures": name + ".set"}}

        def of_obj(name):
            return {"type": "mesh", "file": self.write_obj(name + ".obj", f"map_Kd {name}", library=name + ".mtl")}

        def of_gltf(name):
            write_gltf(self.path(name + ".gltf"), TEXTURED, [name])
            return {"type": "mesh", "file": name + ".gltf"}

        def of_edit(name):
            return {"type": "mesh", "file": self.write_obj("m.obj", "Kd 1 1 1"), "edit": {"a": {"color": name}}}

        kinds = [own, of_set, of_obj, of_gltf, of_edit]
        for makers in [*([kind] * 8 for kind in kinds), (kinds * 2)[2:]]:
            self.write_scene("scene.json", objects=[make(name) for make, name in zip(makers, names, strict=True)])
            message = self.run_program("scene.json", "--print-scene", status=2).stderr
            self.assertIn("the limit of 2000000000 texels", message)
            self.assertNotIn("damaged", message)
        keys = "map_Kd", "map_Ke", "norm", "bump", "map_d", "map_Pr", "map_Pm", "map_Pc"
        model = self.write_obj("m.obj", "\n".join(f"{key} {name}" for key, name in zip(keys, names, strict=True)))
        message = self.run_program("inspect", model, status=2).stderr
        self.assertIn("the limit of 2000000000 texels", message)
        self.assertNotIn("damaged", message)

    def test_lack_of_memory_is_not_called_damage(self):
        """The texels take 1 GiB, and the decoder as much again."""
        self.path("w.webp").write_bytes(huge_webp())
        self.write_scene("scene.json", objects=[{"type": "sphere", "material": {"color": "w.webp"}}])
        for file in "scene.json", self.write_obj("m.obj", "map_d w.webp"):
            for cap in 500 << 20, 1500 << 20:
                result = subprocess.run(
                    [PROGRAM, file, "--print-scene"],
                    cwd=self.folder,
                    capture_output=True,
                    text=True,
                    check=False,
                    preexec_fn=lambda cap=cap: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
                )
                self.assertEqual(result.returncode, 2, result.stderr)
                self.assertIn("not enough memory", result.stderr)
