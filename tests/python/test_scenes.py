import pickle
from pathlib import Path

import numpy as np
import pytest

import ibl_render as ibl

SQUARE = {
    "type": "mesh",
    "positions": np.array([[-1.0, 1, 0], [-1, -1, 0], [1, -1, 0], [1, 1, 0]]),
    "triangles": np.array([[0, 1, 2], [0, 2, 3]]),
    "uvs": np.array([[0.0, 0], [0, 1], [1, 1], [1, 0]]),
}


def square(**keys):
    camera, film = {"type": "orthographic"}, {"width": 8, "height": 8, "filter": "box"}
    return ibl.Scene({"camera": camera, "film": film, "environment": {"color": 0}, "objects": [SQUARE | keys]})


def test_pixels_and_hashes_are_those_of_the_program(renderer, python, root):
    model, sky = root / "assets/knot.ply", root / "assets/sky.exr"
    scene = ibl.Scene.load(model, {"environment.file": sky, "camera.orbit": [100, 0]})
    renderer.render(scene, samples=1, size=(8, 8))
    scene.set("camera.orbit", np.float16([30, 20]))
    picture = renderer.render(scene, samples=8, size=(40, 24), seed=3, layers=["depth", "normal"])
    options = "--set camera.orbit=[30,20] --samples 8 --size 40x24 --seed 3 --layers depth,normal -o own.exr -o own.png"
    python("-m", "ibl_render", model, "--environment", sky, *options.split())
    own = ibl.Picture.read("own.exr")
    assert picture.rgb.shape == (24, 40, 3) and picture.rgb.std() > 0.01
    assert picture.rgb.tobytes() == own.rgb.tobytes() and picture.alpha.tobytes() == own.alpha.tobytes()
    assert picture.layers["normal"].tobytes() == own.layers["normal"].tobytes()
    assert picture._repr_png_() == Path("own.png").read_bytes()
    assert ibl.inspect(picture).provenance == ibl.inspect("own.exr").provenance


@pytest.mark.parametrize("orbit", [[30, 20], [200, -50]])
def test_depth_lands_on_the_model(renderer, orbit):
    corners = np.vstack([np.eye(3), -np.eye(3)])
    faces = [[x, y, z] for x in (0, 3) for y in (1, 4) for z in (2, 5)]
    octahedron = {"type": "mesh", "positions": corners + np.array([3, 1, -2]), "triangles": faces}
    scene = ibl.Scene({"environment": {"color": 1}, "objects": [octahedron]}, {"camera.orbit": orbit})
    picture = renderer.render(scene, samples=1, size=(48, 32), layers=["depth"])
    y, x = np.nonzero(picture.layers["depth"] < 1e9)
    rays = np.linalg.inv(picture.camera.intrinsics) @ [x + 0.5, y + 0.5, np.ones_like(x)]
    seen = (rays * picture.layers["depth"][y, x]).T * [1, -1, -1]
    points = seen @ picture.camera.to_world[:3, :3].T + picture.camera.to_world[:3, 3]
    assert len(points) > 200
    np.testing.assert_allclose(np.abs(points - [3, 1, -2]).sum(axis=1), 1, atol=1e-4)


@pytest.mark.parametrize("kind", ["f2", "f4", ">f4", "f8", "g"])
def test_a_map_of_any_type_and_strides_is_its_file(renderer, ball, kind):
    texels = np.random.default_rng(1).integers(1, 64, (8, 16, 3)) / 16
    ibl.Picture(texels).save("map.exr")
    ball.set("environment.file", "map.exr")
    expected = renderer.render(ball).rgb
    ball.set("environment.file", np.asfortranarray(texels[::-1].repeat(2, axis=1), kind)[::-1, ::2])
    np.testing.assert_array_equal(renderer.render(ball).rgb, expected)
    ball.set("environment.file", np.full((1, 2), 3, kind))
    np.testing.assert_allclose(renderer.render(ball).rgb, 1.5, rtol=1e-4)


@pytest.mark.parametrize(
    ("value", "linear"), [(np.float64(0.3), 0.3), (np.uint8(128), 0.21586), (np.uint16(32896), 0.21586)]
)
def test_a_texture_has_its_top_row_first(renderer, value, linear):
    texels = np.zeros((16, 16, 3), value.dtype)
    texels[:8, 8:, 0] = value
    rgb = renderer.render(square(material={"type": "diffuse", "color": 0, "emission": texels}), samples=4).rgb
    np.testing.assert_allclose(rgb[1:3, 5:7], np.full((2, 2, 3), [linear, 0, 0]), atol=1e-4)
    assert rgb[5:7].max() == rgb[:, 1:3].max() == 0


def test_a_mesh_moves_with_its_arrays_and_survives_pickling(renderer):
    scene, positions = square(), SQUARE["positions"] + [0, 0, 2]
    earlier = scene.copy()
    scene.set("objects.0.positions", positions)
    positions += 1
    for one, depth in (earlier, 5), (pickle.loads(pickle.dumps(scene)), 3):
        np.testing.assert_allclose(renderer.render(one, samples=1, layers=["depth"]).layers["depth"], depth, rtol=1e-6)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("positions", np.zeros((4, 2))),
        ("positions", np.full((4, 3), np.nan)),
        ("positions", np.full((4, 3), 1e300)),
        ("positions", [[0, 0, 0], [1]]),
        ("positions", np.zeros((4, 3), complex)),
        ("triangles", [[0, 1, 4]]),
        ("triangles", [[0, 1, -1]]),
        ("triangles", [[0, 1, 2**32 + 2]]),
        ("triangles", [[0, 1, 2.5]]),
        ("triangles", np.zeros((0, 3), int)),
        ("normals", np.ones((3, 3))),
        ("uvs", np.ones(8)),
        ("material", np.ones((2, 2))),
        ("file", "model.obj"),
    ],
)
def test_a_bad_mesh_names_its_argument(key, value):
    with pytest.raises(ibl.InputError, match=f"^objects.0.*{key}"):
        square(**{key: value})


@pytest.mark.parametrize("path", ["environment.file", "objects.ball.material.color"])
@pytest.mark.parametrize(
    "value", [np.ones((2, 4, 5)), np.ones((0, 4, 3)), np.ones((1, 2, 4, 3)), np.ones((2, 4), int), object()]
)
def test_a_refused_edit_changes_nothing(renderer, ball, path, value):
    with pytest.raises(ibl.InputError, match=path.rpartition(".")[2]):
        ball.set(path, value)
    np.testing.assert_allclose(renderer.render(ball, samples=2).rgb, 0.5, rtol=1e-4)


@pytest.mark.parametrize(
    "options", [{"samples": 0}, {"size": 4}, {"layers": ["dpeth"]}, {"region": (1, 2)}, {"lanes": 3}, {"noise": "low"}]
)
def test_a_bad_option_is_named(renderer, ball, options):
    with pytest.raises(ibl.InputError, match=next(iter(options))):
        renderer.render(ball, **options)


def test_edits_follow_each_other_and_their_own_folder(renderer, ball, monkeypatch):
    ibl.Picture(np.full((1, 2, 3), 2.0)).save("elsewhere/map.exr")
    ball.update({"environment.file": "elsewhere/map.exr", "objects.ball.material.color": 0.1})
    monkeypatch.chdir("elsewhere")
    ball.set("objects.ball.material", {"type": "diffuse", "color": [0.2, 0.3, 0.4]})
    np.testing.assert_allclose(renderer.render(ball).rgb[0, 0], [0.4, 0.6, 0.8], rtol=1e-4)


def test_a_late_file_is_noticed_and_an_allowed_folder_is_not_shared():
    for folder in "model", "library":
        Path(folder).mkdir()
    Path("model/m.obj").write_text("mtllib ../library/m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n")
    with pytest.warns(ibl.RenderWarning, match="m.mtl"):
        held = ibl.Scene.load("model/m.obj", allow_files="library")
    Path("library/m.mtl").write_text("newmtl a\nKd nan 0 0\n")
    with pytest.raises(ibl.InputError, match="not a finite number"):
        held.set("camera.fov", 30)
    Path("library/m.mtl").write_text("newmtl a\nKd 1 0 0\n")
    held.set("camera.fov", 30)
    assert ibl.inspect("model/m.obj", allow_files=["library"]).warnings == []
    with pytest.raises(ibl.InputError, match="--allow-files"):
        ibl.Scene.load("model/m.obj")
