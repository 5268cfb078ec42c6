import json
from pathlib import Path

import numpy as np
import pytest

import ibl_render as ibl


def test_a_failure_leaves_its_difference_beside_the_golden(renderer, ball):
    def judge(**options):
        ibl.testing.assert_matches_golden(renderer.render(ball, layers=["variance"]), "golden/ball.exr", **options)

    with pytest.raises(AssertionError, match="no such golden"):
        judge()
    judge(update=True)
    ball.set("environment.intensity", 1.2)
    with pytest.raises(AssertionError, match=r"ball\.diff\.png"):
        judge()
    assert {file.name for file in Path("golden").iterdir()} == {"ball.exr", "ball.actual.exr", "ball.diff.png"}
    ball.update({"environment.intensity": 1, "render.seed": 5})
    judge()
    assert [file.name for file in Path("golden").iterdir()] == ["ball.exr"]


def test_compare_takes_arrays_and_options():
    grey = np.full((4, 4, 3), 0.5)
    verdict = ibl.compare(grey, grey + 0.25)
    assert not verdict and not verdict.agree and verdict.max_error == 0.25
    assert ibl.compare(grey, grey + 0.25, mode="threshold", fail=0.3)
    for options in {"mode": "best"}, {"fial": 1}:
        with pytest.raises(ibl.InputError, match=next(iter(options))):
            ibl.compare(grey, grey, **options)


def test_inspect_and_bake(root):
    even = np.full((8, 16, 3), [0.25, 1, 3])
    assert ibl.inspect(even).mean == pytest.approx([0.25, 1, 3])
    header = (root / "assets/knot.ply").read_bytes().partition(b"element face ")[2]
    assert ibl.inspect(root / "assets/knot.ply").triangles in (int(header.split()[0]), 2 * int(header.split()[0]))
    assert [level.size for level in ibl.bake(even, "baked", size=4, format="exr").levels] == [4, 2, 1]
    np.testing.assert_allclose(ibl.Picture.read("baked/specular_m1_px.exr").rgb, even[:2, :2], rtol=1e-5)


def test_the_dask_example_makes_a_data_set_of_each_model(python, root):
    Path("models").mkdir()
    for name in "a.ply", "b.ply":
        Path("models", name).write_bytes((root / "assets/knot.ply").read_bytes())
    python(
        "-B",
        root / "docs/example/data_set_dask.py",
        "models",
        "sets",
        "--views",
        2,
        "--size",
        24,
        "--samples",
        4,
        "--workers",
        2,
    )
    for folder in Path("sets/a.ply"), Path("sets/b.ply"):
        frames = json.loads((folder / "transforms.json").read_text())["frames"]
        masks = [ibl.Picture.read(folder / frame["file_path"]).layers["mask"].mean() for frame in frames]
        assert len(masks) == 2 and 0.05 < min(masks) <= max(masks) < 0.9


def test_the_example_makes_a_data_set(python, root):
    job = "--views", 4, "--size", 24, "--samples", 4, "--maps", root / "assets/sky.exr", root / "assets/studio.exr"
    python(root / "docs/example/data_set.py", root / "assets/knot.ply", "alone", *job)
    transforms = json.loads(Path("alone/transforms.json").read_text())
    assert len(transforms["frames"]) == 4
    for frame in transforms["frames"]:
        name = frame["file_path"]
        assert ibl.Picture.read(f"alone/{name}.png").size == (24, 24)
        layers = np.load(f"alone/{name}.npz")
        assert 0.05 < layers["mask"].mean() < 0.9 and np.array_equal(layers["mask"], layers["depth"] < 1e9)
