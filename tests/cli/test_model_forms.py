"""Models as scanners, surveyors and editors write them."""

import json
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model_files import write_gltf, write_image
from program import ProgramTest

FAR = np.array([512345.3, 5412345.2, 4200230.1])
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
XYZ = ["double x", "double y", "double z"]
CORNERS = "list uchar int vertex_indices"
RGB = ["uchar red", "uchar green", "uchar blue"]
RED, GREEN, BLUE = np.eye(3)
# Places (y, x) in a picture of the square: in the triangles 0 1 2 and 0 2 3.
LOWER, UPPER = (10, 10), (5, 5)
FLAT_RED = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}


def rows(points: NDArray[Any], *tails: str) -> list[str]:
    return [f"{x} {y} {z} {tail}" for (x, y, z), tail in zip(points, tails or [""] * len(points), strict=True)]


def ply(*comments: str, **elements: tuple[list[str], list[str]]) -> str:
    """Each element is its properties and its rows."""
    lines = ["ply", "format ascii 1.0", *(f"comment {comment}" for comment in comments)]
    for name, (properties, body) in elements.items():
        lines += [f"element {name} {len(body)}", *(f"property {item}" for item in properties)]
    return "\n".join([*lines, "end_header", *(row for _, body in elements.values() for row in body), ""])


class ModelFormsTest(ProgramTest):
    def write(self, name: str, text: str, encoding: str = "utf-8") -> str:
        (self.folder / name).write_bytes(text.encode(encoding))
        return name

    def stage(self, *objects: dict[str, Any], at: Any = (0, 0, 0)) -> None:
        camera = {"type": "orthographic", "view_height": 4, "target": list(at), "position": [*at[:2], at[2] + 3]}
        film = {"width": 16, "height": 16, "filter": "box"}
        self.write_scene("scene.json", camera=camera, film=film, environment={"color": 1}, objects=objects)

    def picture(self, file: str, at: Any = (0, 0, 0), **keys: Any) -> NDArray[np.float32]:
        """Under a white sky, a flat diffuse surface shows its own colour."""
        self.stage({"type": "mesh", "file": file, **keys}, at=at)
        return self.render()[..., :3]

    def assert_square(self, picture: NDArray[np.float32]) -> None:
        """A grey of one half, from -1 to 1."""
        expected = np.ones((16, 16, 3))
        expected[4:12, 4:12] = 0.5
        self.assert_close(picture, expected, 0.02)

    def write_square(self, extension: str, place: Any) -> str:
        if extension == "gltf":
            write_gltf(self.folder / "m.gltf", [FLAT_RED], nodes=[{"mesh": 0, "translation": list(place)}])
            return "m.gltf"
        if extension == "obj":
            return self.write("m.obj", "".join(f"v {row}\n" for row in rows(SQUARE + place)) + "v 0 0 0\nf 1 2 3 4\n")
        return self.write("m.ply", ply(vertex=(XYZ, rows(SQUARE + place)), face=([CORNERS], ["4 0 1 2 3"])))

    def test_ply_faces_choose_among_textures(self) -> None:
        write_image(self.folder / "two rows.png", np.array([[RED]] * 4 + [[GREEN]] * 4, np.uint8) * 255)
        write_image(self.folder / "m.png", np.array([[BLUE]], np.uint8) * 255)
        names = ("TextureFile <this>.png", r"TextureFile C:\scans\two rows.png")
        properties = [CORNERS, "list uchar float texcoord", "int texnumber", *RGB]
        for upper, color in ("6 0 0 1 1 0 1 1", RED), ("6 0 0 1 1 0 1 0", BLUE), ("0 -1", RED + BLUE):
            faces = ["3 0 1 2 6 0 0 1 0 1 1 1 9 9 9", f"3 0 2 3 {upper} 255 0 255"]
            picture = self.picture(
                self.write("m.ply", ply(*names, vertex=(XYZ, rows(SQUARE)), face=(properties, faces)))
            )
            self.assert_close([picture[LOWER], picture[UPPER]], [GREEN, color], 0.02)

    def test_ply_vertices_carry_texture_coordinates_and_a_missing_texture_is_told(self) -> None:
        vertex = ([*XYZ, "float s", "float t"], rows(SQUARE, "0 0", "1 0", "1 1", "0 1"))
        self.write("m.ply", ply("TextureFile t.png", vertex=vertex, face=([CORNERS], ["4 0 1 2 3"])))
        self.assertIn('"t.png" is missing', self.run_json("inspect", "m.ply")["warnings"][0])
        write_image(self.folder / "t.png", np.array([[RED]] * 4 + [[GREEN]] * 4, np.uint8) * 255)
        picture = self.picture("m.ply")
        self.assert_close([picture[LOWER], picture[UPPER]], [GREEN, RED], 0.02)

    def test_ply_face_colours_are_srgb_in_any_encoding(self) -> None:
        text = ply(vertex=(XYZ, rows(SQUARE)), face=([CORNERS, *RGB], ["3 0 1 2 255 0 0", "3 0 2 3 0 188 0"]))
        for encoding in "utf-8", "utf-16-le", "utf-16-be":
            picture = self.picture(self.write("m.ply", "\ufeff" + text.replace("\n", "\r\n"), encoding))
            self.assert_close([picture[LOWER], picture[UPPER]], [RED, 0.5029 * GREEN], 0.02)

    def test_ply_strips_with_nan_normals(self) -> None:
        vertex = (
            [*XYZ, "float nx", "float ny", "float nz"],
            rows(SQUARE, "nan 0 1", "-1.#IND 0 0", "0 0 1", "0 inf 0"),
        )
        for strips in "4 0 1 3 2", "8 0 1 2 -1 0 2 3 -1":
            self.write("m.ply", ply(vertex=vertex, tristrips=([CORNERS], [strips])))
            self.assertEqual(self.run_json("inspect", "m.ply")["triangles"], 2)
            self.assert_square(self.picture("m.ply", material={"color": 0.5}))

    def test_ply_faults_of_faces_name_their_place(self) -> None:
        for properties, tail, cause in (
            (["float red", "float green", "float blue"], "0 nan 0", "green is not finite"),
            (["list uchar float texcoord"], "4 0 0 1 1", "texcoord has 4 numbers for 3 corners"),
            (["int texnumber"], "1", "texnumber 1 is out of range"),
        ):
            face = ([CORNERS, *properties], [f"3 0 1 2 {tail}"])
            self.write("m.ply", ply("TextureFile t.png", vertex=(XYZ, rows(SQUARE)), face=face))
            self.assertIn(f'"face", number 0: {cause}', self.run_program("inspect", "m.ply", status=2).stderr)

    def test_survey_coordinates_keep_their_detail(self) -> None:
        grey = {"color": 0.5}
        for extension in "obj", "ply", "gltf":
            with self.subTest(extension):
                name = self.write_square(extension, FAR)
                self.assert_close(self.run_json("inspect", name)["bounds"]["min"], FAR + SQUARE[0], 1e-6)
                self.assert_square(self.picture(name, at=FAR, material=grey))
                self.assert_square(self.picture(name, transform={"translate": list(-FAR)}, material=grey))

    def test_a_far_model_alone_is_framed_like_a_near_one(self) -> None:
        pictures = []
        for place in np.zeros(3), FAR:
            self.run_program(self.write_square("ply", place), "--size", "16x16", "--samples", "16", "-o", "out.exr")
            pictures.append(self.read_image("out.exr"))
        self.assert_close(pictures[1], pictures[0], 0.04)

    def test_a_far_model_of_exact_floats_may_be_used_twice(self) -> None:
        place = FAR.round()
        mesh = {"type": "mesh", "file": self.write_square("ply", place), "material": {"color": 0.5}}
        self.stage(mesh, mesh | {"transform": {"translate": [9, 0, 0]}}, at=place)
        self.assert_square(self.render()[..., :3])

    def test_a_far_gltf_with_its_own_camera_and_skin(self) -> None:
        lens = {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0, "zfar": 9}}
        nodes = [{"mesh": 0, "skin": 0}, {"translation": list(FAR)}, {"camera": 0, "translation": list(FAR + 3 * BLUE)}]
        path = self.folder / "m.gltf"
        write_gltf(path, [FLAT_RED], nodes=nodes, cameras=[lens], skins=[{"joints": [1, 1]}])
        model = json.loads(path.read_text())
        # The tangents are (1, 0, 0, 1), which will do for both.
        model["meshes"][0]["primitives"][0]["attributes"] |= {"JOINTS_0": 2, "WEIGHTS_0": 2}
        path.write_text(json.dumps(model))
        self.assert_square(self.picture("m.gltf", camera=0, material={"color": 0.5}))

    def test_a_flat_mesh_may_have_a_scale_of_0_across_it(self) -> None:
        grey = {"color": 0.5}
        name = self.write("m.ply", ply(vertex=(XYZ, rows(SQUARE / 2 + 7 * BLUE)), face=([CORNERS], ["4 0 1 2 3"])))
        self.assert_square(self.picture(name, transform={"scale": [2, 2, 0]}, material=grey))
        member = {"type": "mesh", "file": name, "transform": {"rotate": [0, 0, 90]}, "material": grey}
        self.stage({"type": "group", "transform": {"scale": [2, 2, 0]}, "objects": [member]})
        self.assert_square(self.render()[..., :3])
        nodes = [{"mesh": 0, "scale": [1, 1, 0]}, {"mesh": 0, "scale": [0, 9, 1]}]
        write_gltf(self.folder / "m.gltf", [FLAT_RED], nodes=nodes)
        self.assertEqual(self.run_json("inspect", "m.gltf")["triangles"], 2)
        self.assert_square(self.picture("m.gltf", material=grey))

    def test_any_other_scale_of_0_is_refused(self) -> None:
        bent = self.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 1\nf 1 2 3\nf 2 4 3\n")
        for shape, cause in (
            ({"type": "mesh", "file": bent}, "is not flat"),
            ({"type": "mesh", "file": self.write_square("ply", np.zeros(3))}, "would become a line"),
            ({"type": "sphere"}, "singular"),
        ):
            self.stage({"type": "group", "transform": {"scale": [1, 0, 1]}, "objects": [shape]})
            self.assertIn(cause, self.run_program("scene.json", status=2).stderr)

    def test_gltf_integers_may_have_a_point_in_any_encoding(self) -> None:
        variant = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
        primitive = {"attributes": {"POSITION": 0}, "indices": 6, "material": 0, "extensions": variant}
        green = {"emissiveFactor": [0, 1, 0], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}
        write_gltf(
            self.folder / "m.gltf",
            [FLAT_RED, green],
            meshes=[{"primitives": [primitive]}],
            nodes=[{"mesh": 0}],
            extensions={"KHR_materials_variants": {"variants": [{"name": "lit"}]}},
            extensionsUsed=["KHR_animation_pointer"],
            extensionsRequired=["KHR_animation_pointer"],
            animations=[{"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}],
        )
        text = (self.folder / "m.gltf").read_text()
        for ending, encoding in (".0", "utf-8-sig"), ("e0", "utf-16"), (".0", "utf-16-be"), (".0", "utf-32"):
            self.write("m.gltf", re.sub(r"(?<=[ \[])\d+(?=[,}\]])", rf"\g<0>{ending}\r\n", text), encoding)
            self.assertEqual(self.run_json("inspect", "m.gltf")["warnings"], [])
            self.assert_close(self.picture("m.gltf", variant="lit")[LOWER], GREEN, 0.02)
