import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import ibl_render as ibl


class Tensor:
    """An array of another library, which offers nothing but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def from_z(distance):
    matrix = np.eye(4)
    matrix[2, 3] = distance
    return matrix


def test_the_default_device_is_the_renderers(renderer):
    assert [device.name for device in ibl.devices() if device.default] == [renderer.device]


def test_cameras_go_into_one_array(renderer, ball):
    lens = np.array([[500, 0, 2.5], [0, 400, 1.5], [0, 0, 1]])
    views = renderer.render_cameras(
        ball, Tensor(np.array([from_z(3), from_z(7)])), intrinsics=lens, layers=["depth", "position"]
    )
    assert views.shape == (2, 6, 8, 8)
    assert np.allclose(views[:, 1, 2], [[0.5, 0.5, 0.5, 1, depth, 0, 0, 1] for depth in (2, 6)], atol=1e-3)


@pytest.mark.parametrize("kind", ["perspective", "orthographic"])
def test_a_picture_that_was_read_has_its_camera(renderer, ball, kind):
    lens = [[50, 0, 2.5], [0, 40, 1.5], [0, 0, 1]]
    ball.update({"camera": {"type": kind, "position": [1, 2, 3], "intrinsics": lens}})
    picture = renderer.render(ball, region=(1, 1, 4, 4))
    picture.save("a.exr")
    camera = ibl.Picture.read("a.exr").camera
    assert camera.projection == kind and np.allclose(camera.intrinsics, lens, atol=1e-3)
    assert np.allclose(camera.to_world, picture.camera.to_world, atol=1e-5)
    assert np.allclose(renderer.render_cameras(ball, [camera])[0, 1:5, 1:5, :3], picture.rgb, atol=1e-3)


def test_a_picture_is_pickled_whole(renderer, ball):
    ball.update({"film.exposure": -1, "film.color_space": "acescg", "environment.color": [1, 0.5, 0.2]})
    picture = renderer.render(ball, layers=["normal", "flow"], region=(1, 1, 4, 3))
    copy = pickle.loads(pickle.dumps(picture))
    assert np.array_equal(copy.rgb, picture.rgb) and np.array_equal(copy.layers["normal"], picture.layers["normal"])
    assert copy.samples == 16 and np.array_equal(copy.camera.to_world, picture.camera.to_world)
    picture.save("a.png")
    copy.save("b.png")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()


def test_dlpack_goes_both_ways(renderer, ball):
    pixels = np.random.default_rng(0).random((3, 5, 4), np.float32)
    assert np.array_equal(np.from_dlpack(ibl.Picture(Tensor(pixels))), pixels)
    ball.set("environment.file", Tensor(np.full((4, 8, 3), 2, np.float32)))
    assert np.allclose(renderer.render(ball).rgb, 1, atol=0.05)


def test_parts_merge(renderer, ball):
    ball.set("environment.preset", "studio")
    renderer.render(ball, sample_range=(0, 4)).save("first.exr")
    merged = ibl.merge(["first.exr", renderer.render(ball, sample_range=(4, 16))])
    assert np.allclose(merged.rgb, renderer.render(ball).rgb, atol=1e-5)


def test_a_batch(root):
    options = {"size": (8, 8), "samples": 4, "views": 2, "normalize": True, "vary": {"film.exposure": [0, 1]}}
    report = ibl.batch(root / "assets/knot.ply", "out", format="png", cameras="out/cameras.json", **options)
    frames = json.loads(Path("out/cameras.json").read_text())["frames"]
    assert report.passed == 4 and [Path("out", frame["file_path"]) for frame in frames] == [
        Path(job.output) for job in report.jobs
    ]
    with pytest.raises(ibl.InputError, match="veiws"):
        ibl.batch(root / "assets/knot.ply", "out", veiws=2)
