"""Meshes as exporters leave them: with twin faces, inside out, coloured twice, or with parts not to be framed."""

import base64
import json

import numpy as np

from model_files import card, write_gltf, write_image
from program import ProgramTest
from solids import GLASS, LEFT, TINTED

CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
QUADS = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
INWARDS = [quad[::-1] for quad in QUADS]
SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
RED, BLUE = (0.75, 0.25, 0.125), (0.125, 0.25, 0.5)


def piece(points, faces, normals=None, material=None):
    """Lines of an OBJ, which may follow any others."""
    lines = [f"usemtl {material}"] if material else []
    lines += ["v " + " ".join(map(str, point)) for point in points]
    lines += ["vn " + " ".join(map(str, normal)) for normal in ([] if normals is None else normals)]
    corner = "{0}" if normals is None else "{0}//{0}"
    lines += ["f " + " ".join(corner.format(index - len(points)) for index in face) for face in faces]
    return "\n".join(lines) + "\n"


def ply(points, faces, face_colors=None):
    colors = "" if face_colors is None else "".join(f"property float {name}\n" for name in ("red", "green", "blue"))
    header = f"ply\nformat ascii 1.0\nelement vertex {len(points)}\n" + "".join(f"property float {a}\n" for a in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\n{colors}end_header\n"
    rows = [*points, *([len(face), *face, *(face_colors[i] if face_colors else ())] for i, face in enumerate(faces))]
    return header + "".join(" ".join(map(str, row)) + "\n" for row in rows)


class MeshTest(ProgramTest):
    def setUp(self):
        super().setUp()
        colors = {"red": RED, "blue": BLUE}
        (self.folder / "a.mtl").write_text("".join(f"newmtl {n}\nKd {r} {g} {b}\n" for n, (r, g, b) in colors.items()))

    def model(self, text, name="a.obj", **keys):
        (self.folder / name).write_text(("mtllib a.mtl\n" if name.endswith(".obj") else "") + text)
        return {"type": "mesh", "file": name, **keys}

    def look(self, *objects, position=(0, 0, 5), integrator="raycast", **sections):
        camera = {"type": "orthographic", "view_height": 0.2, "position": position}
        film = {"width": 8, "height": 8, "filter": "box"}
        render = {"integrator": integrator, "samples": 4}
        self.write_scene("scene.json", **{"camera": camera, "film": film, "render": render} | sections, objects=objects)
        return self.render()[..., :3]


class TwinFaces(MeshTest):
    def check_sides(self, model):
        self.assert_close(self.look(model), RED)
        self.assert_close(self.look(model, position=(0, 0, -5)), BLUE)

    def test_each_side_shows_its_own_material(self):
        warped = [*SQUARE[:3], [-1, 1, 0.3]]
        concave = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [0, 0.5, 0], [-1, 1, 0]]
        for name, points, front, back in [
            ("triangles", SQUARE, [[0, 1, 2], [0, 2, 3]], [[2, 1, 0], [3, 2, 0]]),
            ("the other diagonal", SQUARE, [[0, 1, 2], [0, 2, 3]], [[1, 0, 3], [2, 1, 3]]),
            ("warped quads", warped, [[0, 1, 2, 3]], [[3, 2, 1, 0]]),
            ("concave", concave, [[0, 1, 2, 3, 4]], [[4, 3, 2, 1, 0]]),
        ]:
            faces = [piece(points, front, material="red"), piece(points, back, material="blue")]
            with self.subTest(name):
                self.check_sides(self.model("".join(faces)))
                self.check_sides(self.model("".join(faces[::-1]), transform={"scale": [-1, 1, 1]}))

    def test_face_colours_of_a_ply(self):
        self.check_sides(self.model(ply(SQUARE, [[3, 2, 1, 0], [0, 1, 2, 3]], [BLUE, RED]), "a.ply"))

    def test_materials_of_the_scene(self):
        model = self.model(piece(SQUARE, [[0, 3, 2, 1]], material="red") + piece(SQUARE, [range(4)], material="blue"))
        self.assert_close(self.look(model, materials={"blue": {"color": 0.375}}), 0.375)

    def test_a_single_face_beside_twins_keeps_its_back(self):
        twins = piece(np.add(SQUARE, 3), [range(4)], material="blue") + piece(
            np.add(SQUARE, 3), [[3, 2, 1, 0]], material="red"
        )
        self.assert_close(self.look(self.model(twins + piece(SQUARE, [[3, 2, 1, 0]]))), RED)

    def test_a_tetrahedron_is_no_pair_of_quads(self):
        points = [[-1, -1, 1], [1, -1, -1], [1, 1, 1], [-1, 1, -1]]
        model = self.model(piece(points, [range(4)], material="red") + piece(points, [[3, 2, 1, 0]], material="blue"))
        self.assert_close(self.look(model), RED)
        self.assert_close(self.look(model, position=(0, 0, -5)), BLUE)
        self.assert_close(self.look(model, position=(0, 0, 0.5)), BLUE)  # from within

    def test_smooth_normals_do_not_cancel(self):
        """A corner of a cube with its normals along the diagonals mirrors the sky as a ball would."""
        write_image(self.folder / "sky.exr", np.linspace(0, 1, 8 * 16 * 3).reshape(8, 16, 3))
        sky = {"file": "sky.exr"}
        expected = self.look(self.model(piece(CORNERS, QUADS, CORNERS)), position=(3, 4, 5), environment=sky)
        for faces in (QUADS + INWARDS, QUADS[:3] + INWARDS + QUADS[3:], INWARDS[1:2] + QUADS):
            model = self.model("s 1\n" + piece(CORNERS, faces))
            self.assert_close(self.look(model, position=(3, 4, 5), environment=sky), expected, 1e-4)


class InsideOut(MeshTest):
    """Glass of index 1 only absorbs, so a pixel tells how much of its ray lay inside."""

    TINT = GLASS | TINTED | {"ior": 1}

    def glass(self, text, name="a.obj", **keys):
        return self.model(text, name, material=self.TINT, **keys)

    def check_depth(self, depth, *objects):
        self.assert_close(self.look(*objects, integrator="path").mean((0, 1)), LEFT**depth, 1e-3)

    def test_a_solid_is_filled_however_it_is_wound(self):
        for name, text in {
            "against its normals": piece(CORNERS, INWARDS, CORNERS),
            "no normals": piece(CORNERS, INWARDS),
            "smooth": "s 1\n" + piece(CORNERS, INWARDS),
            "only the normals are wrong": piece(CORNERS, QUADS, -CORNERS),
            "one face": piece(CORNERS, QUADS[:5] + INWARDS[5:]),
            "twins": piece(CORNERS, INWARDS[::2] + QUADS + INWARDS[1::2]),
            "two parts": piece(CORNERS, INWARDS[:5], material="red") + piece(CORNERS, INWARDS[5:], material="blue"),
        }.items():
            with self.subTest(name):
                self.check_depth(1, self.glass(text))
        self.check_depth(1, self.glass(ply(CORNERS, INWARDS), "a.ply"))
        for faces in (QUADS, INWARDS):
            self.check_depth(2, self.glass(piece(CORNERS, faces), transform={"scale": [1, 1, -2]}))

    def test_a_gltf(self):
        triangles = np.array(INWARDS)[:, [0, 1, 2, 0, 2, 3]].ravel()
        data = CORNERS[triangles].astype("<f4").tobytes()
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        accessor = {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 36}
        write_gltf(
            self.folder / "a.gltf",
            [{}],
            buffers=[{"byteLength": len(data), "uri": uri}],
            bufferViews=[{"buffer": 0, "byteLength": len(data)}],
            accessors=[accessor | {"min": [-0.5] * 3, "max": [0.5] * 3}],
            meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        )
        self.check_depth(1, {"type": "mesh", "file": "a.gltf", "material": self.TINT})
        # As it is, it is an outline shell, of which the camera sees the far wall.
        inner = self.model(piece(CORNERS / 2, QUADS, material="red"))
        self.assert_close(self.look({"type": "mesh", "file": "a.gltf"}, inner), RED)

    def test_a_hollow_stays_empty(self):
        small = CORNERS / 4
        for name, text in {
            "right": piece(CORNERS, QUADS) + piece(small, INWARDS),
            "all inside out": piece(CORNERS, INWARDS) + piece(small, QUADS),
            "all against its normals": piece(CORNERS, INWARDS, CORNERS) + piece(small, QUADS, -small),
            "all normals wrong": piece(CORNERS, QUADS, -CORNERS) + piece(small, INWARDS, small),
        }.items():
            with self.subTest(name):
                self.check_depth(0.75, self.glass(text))

    def test_a_bubble_may_be_an_object_of_its_own(self):
        """Only the bubble is tinted, so the tint lies on whichever side is its inside."""
        clear = GLASS | {"ior": 1}
        bubble = self.glass(piece(CORNERS / 4, INWARDS), "bubble.obj")
        self.check_depth(0.75, self.model(piece(CORNERS, QUADS), material=clear), bubble)
        self.check_depth(0.25, self.model(piece(CORNERS + 2, QUADS), material=clear), bubble)

    def test_a_room_around_the_camera_holds_air(self):
        room = self.glass(piece(CORNERS * 12, INWARDS))
        wall = self.model(piece(np.add(SQUARE, [0, 0, -7]), [range(4)]), "wall.obj")
        self.check_depth(1, room, wall | {"material": {"color": 0, "emission": 1}})

    def test_blocks_that_touch_keep_their_faces(self):
        self.check_depth(2, self.glass(piece(CORNERS, QUADS) + piece(CORNERS + np.array([0, 0, 1]), QUADS)))


class ScanColours(MeshTest):
    def test_a_texture_takes_the_place_of_vertex_colours(self):
        write_image(self.folder / "scan.png", np.array([[[255, 0, 255]]], np.uint8))
        (self.folder / "a.mtl").write_text("newmtl scan\nKd 1 1 1\nmap_Kd scan.png\nnewmtl bare\nKd 1 1 1\n")
        points = "".join(f"v {x} {y} {z} 0 1 1\n" for x, y, z in SQUARE) + "vt 0.5 0.5\n"
        for material, color in (("scan", (1, 0, 1)), ("bare", (0, 1, 1))):
            self.assert_close(self.look(self.model(f"{points}usemtl {material}\nf 1/1 2/1 3/1 4/1\n")), color)


class Framing(MeshTest):
    def check_frames(self, name, center, radius, warns=False):
        """The manual's camera for a model: at 1.05 times the distance from which its ball fills 40 degrees."""
        result = self.run_program(name, "--print-scene")
        camera = json.loads(result.stdout)["camera"]
        self.assert_close(camera["target"], center, 1e-4)
        distance = np.linalg.norm(np.subtract(camera["position"], center))
        self.assert_close(distance / radius, 1.05 / np.sin(np.radians(20)), 1e-4)
        self.assertEqual("stray" in result.stderr, warns, result.stderr)

    def test_parts_that_show_nowhere_are_not_framed(self):
        atlas = np.full((8, 8, 4), 255, np.uint8)
        atlas[:, 4:, 3] = 0
        write_image(self.folder / "atlas.png", atlas)
        write_image(self.folder / "clear.png", atlas[:, 4:])
        write_image(self.folder / "faint.png", np.full((2, 2, 4), 100, np.uint8))
        right = {"KHR_texture_transform": {"offset": [0.625, 0], "scale": [0.25, 1]}}
        for mode, color, attributes, is_hidden in [
            ("BLEND", {"baseColorFactor": [1, 1, 1, 0]}, (), True),
            ("BLEND", {"baseColorFactor": [1, 1, 1, 0.01]}, (), False),
            ("OPAQUE", {"baseColorFactor": [1, 1, 1, 0]}, (), False),
            ("MASK", {"baseColorFactor": [1, 1, 1, 0.4]}, (), True),
            ("MASK", {"baseColorFactor": [1, 1, 1, 0.5]}, (), False),
            ("MASK", {"baseColorFactor": [1, 1, 1, 0.6]}, ("COLOR_0",), False),
            ("BLEND", {"baseColorTexture": {"index": 0}}, (), False),
            ("BLEND", {"baseColorTexture": {"index": 0, "extensions": right}}, (), True),
            ("BLEND", {"baseColorTexture": {"index": 1}}, (), True),
            ("BLEND", {"baseColorTexture": {"index": 2}}, (), False),
            ("MASK", {"baseColorTexture": {"index": 2}}, (), True),
        ]:
            with self.subTest(mode=mode, color=color):
                meshes = [{"primitives": [card(0)]}, {"primitives": [card(1, ("POSITION", "TEXCOORD_0", *attributes))]}]
                materials = [{}, {"alphaMode": mode, "pbrMetallicRoughness": color}]
                write_gltf(self.folder / "a.gltf", materials, ["atlas.png", "clear.png", "faint.png"], meshes=meshes)
                self.check_frames("a.gltf", *(((0, 0, 0), 2**0.5) if is_hidden else ((1, 0, 0), 5**0.5)))

    def test_vertices_without_alpha(self):
        write_gltf(self.folder / "a.gltf", [{}, {"alphaMode": "BLEND"}])
        model = json.loads((self.folder / "a.gltf").read_text())
        model["buffers"].append({"byteLength": 64, "uri": "zeros.bin"})
        (self.folder / "zeros.bin").write_bytes(bytes(64))
        model["meshes"][1]["primitives"][0]["attributes"]["COLOR_0"] = len(model["accessors"])
        model["accessors"].append(
            {"bufferView": len(model["bufferViews"]), "componentType": 5126, "type": "VEC4", "count": 4}
        )
        model["bufferViews"].append({"buffer": 1, "byteLength": 64})
        (self.folder / "a.gltf").write_text(json.dumps(model))
        self.check_frames("a.gltf", (0, 0, 0), 2**0.5)

    def test_specks_are_not_framed(self):
        speck = np.array([[0, 0, 0], [0.05, 0, 0], [0, 0.01, 0]])
        for stray in (
            piece(speck + 300, [range(3)]),
            piece(speck - 20, [range(3)], material="red") + piece(CORNERS / 100 + 4000, QUADS),
        ):
            self.model(piece(CORNERS, QUADS) + stray)
            self.check_frames("a.obj", (0, 0, 0), 0.75**0.5, warns=True)

    def test_far_parts_and_aerials_are_framed(self):
        for other in (CORNERS / 4 + np.array([0, 200, 0]), CORNERS * [1e-5, 30, 1e-5] + [0, 15.5, 0]):
            self.model(piece(CORNERS, QUADS) + piece(other, QUADS))
            half = (other[:, 1].max() + 0.5) / 2
            self.check_frames("a.obj", (0, half - 0.5, 0), np.hypot(half, 0.5**0.5))

    def test_the_ground_lies_under_what_shows(self):
        (self.folder / "a.mtl").write_text("newmtl clear\nd 0\nnewmtl red\n")
        speck = piece(CORNERS / 100 - 500, QUADS, material="red")
        model = self.model(piece(CORNERS, QUADS) + speck + piece(CORNERS - 2, QUADS, material="clear"))
        ball = {"type": "sphere", "center": [0, -9, 0], "material": {"alpha": 0}}
        # Looking down from just above the floor, and from just below it.
        for height, expected in ((-0.499, 0.4), (-0.501, 1)):
            camera = {"position": [5, height, 0], "target": [5, height - 1, 1]}
            self.assert_close(self.look(model, ball, camera=camera, ground="floor"), expected)
