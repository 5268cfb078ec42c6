"""What the tests of the command line share. IBL_RENDER names the program."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO
from numpy.typing import ArrayLike, NDArray

PROGRAM = str(Path(os.environ["IBL_RENDER"]).resolve())
BALL_COLOR = (0.5, 0.25, 0.125)
# Places (y, x) in the picture of `write_scene`.
BALL = (2, 3)
SKY = (12, 20)


class ProgramTest(unittest.TestCase):
    """Runs the program in a scratch folder that starts with one file, scene.json."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write_scene("scene.json")

    def write_scene(self, name: str, **sections: object) -> None:
        """A diffuse ball at the top left under a white sky, so exactly BALL_COLOR; `sections` replace its own."""
        material = {"type": "diffuse", "color": BALL_COLOR}
        scene = {
            "camera": {"type": "orthographic"},
            "film": {"width": 24, "height": 16},
            "render": {"samples": 16},
            "environment": {"color": 1},
            "objects": [{"type": "sphere", "name": "ball", "center": [-1, 0.6, 0], "material": material}],
        }
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(scene | sections), encoding="utf-8")

    def run_program(
        self, *arguments: str, status: int = 0, env: dict[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Fails unless the program exits with `status`. `env` is added to the environment."""
        result = subprocess.run(
            [PROGRAM, *arguments],
            cwd=self.folder,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def run_json(self, *arguments: str, status: int = 0) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self.run_program(*arguments, "--json", status=status).stdout)
        return document

    def render(self, *options: str, output: str = "out.exr", env: dict[str, str] | None = None) -> NDArray[np.float32]:
        self.run_program("scene.json", "-o", output, *options, env=env)
        return self.read_image(output)

    def open_image(self, name: str) -> Any:
        config = OpenImageIO.ImageSpec()
        config.attribute("oiio:UnassociatedAlpha", 1)
        image = OpenImageIO.ImageInput.open(str(self.folder / name), config)
        self.assertIsNotNone(image, OpenImageIO.geterror())
        self.addCleanup(image.close)
        return image

    def read_image(self, name: str) -> NDArray[np.float32]:
        """The values as stored, indexed [y, x, channel]."""
        return np.asarray(self.open_image(name).read_image("float"), dtype=np.float32)

    def read_layer(self, name: str, layer: str) -> NDArray[np.float32]:
        """Its channels in the order RGB or XYZ; with only one, indexed [y, x]."""
        names = self.open_image(name).spec().channelnames
        own = [names.index(full) for end in ("", *(f".{c}" for c in "RGBXYZ")) if (full := layer + end) in names]
        return self.read_image(name)[..., own if len(own) != 1 else own[0]]

    def files(self) -> set[str]:
        return {path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file()}

    def assert_close(self, actual: ArrayLike, expected: ArrayLike, tolerance: float = 1e-6) -> None:
        self.assertLessEqual(np.abs(np.subtract(actual, expected)).max(), tolerance, f"{actual!r} is not {expected!r}")
