"""Linear pixels, and the camera that saw them."""

import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ibl_render import _core
from ibl_render._arguments import filled, numbers
from ibl_render._calls import PathLike, call, shared_device
from ibl_render._errors import InputError

Pixels = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Camera:
    """Where a picture was seen from."""

    projection: str
    """`perspective`, `orthographic` or `panorama`."""
    to_world: NDArray[np.float64]
    """4 x 4, for column vectors. The camera looks along its -Z with +Y up, as in OpenGL, Blender and NeRF."""
    intrinsics: NDArray[np.float64] | None
    """3 x 3, in pixels from the top left corner; for OpenCV, subtract 0.5 from cx and cy. A panorama has none."""


class Picture:
    """Linear Rec. 709 pixels, rows from the top. Its arrays are read-only views of the library's memory."""

    def __init__(self, pixels: ArrayLike) -> None:
        """Copies floats of the shape (height, width, 3), or (height, width, 4) with premultiplied alpha."""
        array = numbers(pixels, "pixels")
        if array.ndim != 3 or array.shape[2] not in (3, 4) or array.dtype != np.float32:
            raise InputError(
                f"pixels: must be floats of the shape (height, width, 3 or 4), not {array.dtype} of {array.shape}"
            )
        self._own = _core.Picture(
            array.shape[1], array.shape[0], array[..., :3].ravel().data, array[..., 3:].ravel().data
        )
        self._device = ""

    @classmethod
    def read(cls, file: PathLike) -> "Picture":
        """An EXR with its layers, or a Radiance, PFM, TIFF, PNG or JPEG file."""
        path = Path(file)
        return cls._of(call(lambda watcher: _core.Picture.read(path, watcher)), "")

    @classmethod
    def _of(cls, own: _core.Picture, device: str) -> "Picture":
        picture = cls.__new__(cls)
        picture._own, picture._device = own, device
        return picture

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self._own.width, self._own.height

    @cached_property
    def samples(self) -> int | None:
        """For each pixel; None unless it comes from a render."""
        return self._own.facts.samples if self._own.facts else None

    @cached_property
    def times(self) -> dict[str, float]:
        """The seconds spent to `load`, `build`, `render` and `write` it. Each `save` adds to the last."""
        nothing = dict.fromkeys(("load", "build", "render", "write"), 0.0)
        return nothing | (self._own.facts.times if self._own.facts else {})

    @cached_property
    def rgb(self) -> Pixels:
        """(height, width, 3), premultiplied by alpha."""
        return self._view(self._own.rgb())

    @cached_property
    def alpha(self) -> Pixels:
        """(height, width); all 1 for a file that has none."""
        return (
            self._view(self._own.alpha()) if self._own.has_alpha() else np.broadcast_to(np.float32(1), self.size[::-1])
        )

    @cached_property
    def layers(self) -> dict[str, Pixels]:
        """(height, width, channels), or (height, width) for a layer that has one."""
        names = _core.LAYERS | {f"light.{group}": f"light.{group}" for group in self._own.light_groups()}
        return {name: self._view(self._own.layer(own)) for name, own in names.items() if self._own.has_layer(own)}

    @cached_property
    def camera(self) -> Camera:
        """Only a render has one, and an EXR that says where it was seen from."""
        facts = self._own.camera()
        if facts is None:
            raise AttributeError("only a render has a camera, and an EXR with the attribute worldToCamera")
        return Camera(
            facts.projection, np.array(facts.to_world), np.array(facts.intrinsics) if facts.intrinsics else None
        )

    def save(
        self,
        file: PathLike,
        *,
        half: bool = False,
        exposure: float | Literal["auto"] | None = None,
        tonemap: str | None = None,
        white_balance: float | Literal["auto"] | None = None,
        backplate: PathLike | None = None,
        bits: int = 8,
        color_space: str | None = None,
        ocio_config: PathLike | None = None,
        display: str | None = None,
        view: str | None = None,
    ) -> None:
        """Whole or not at all, in the format of the extension. The options are the program's.

        PNG and JPEG get the exposure and the tone curve of the picture's scene, unless these are given.
        """
        given = {
            "precision": "half" if half else "full",
            "tonemap": tonemap,
            "white_balance": None if white_balance is None else str(white_balance),
            "backplate": backplate,
            "bits": bits,
            "color_space": color_space,
            "ocio_config": ocio_config,
            "display": display,
            "view": view,
        }
        path, options = Path(file), filled(_core.SaveOptions(), given | exposure_options(exposure))
        start = time.monotonic()
        shared_device(self._device).call(lambda renderer, watcher: renderer.save(self._own, path, options, watcher))
        self.times["write"] += time.monotonic() - start

    def __dlpack__(self, **options: Any) -> Any:
        """A copy, of the shape (height, width, 4), with premultiplied alpha."""
        return np.dstack([self.rgb, self.alpha]).__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return 1, 0  # the CPU

    def __getstate__(self) -> dict[str, Any]:
        """An EXR holds all but what only a render knows."""
        with tempfile.TemporaryDirectory() as folder:
            file, options = Path(folder, "picture.exr"), filled(_core.SaveOptions(), {"color_space": "rec709"})
            shared_device("").call(lambda renderer, watcher: renderer.save(self._own, file, options, watcher))
            camera = {"camera": self.camera} if self._own.camera() else {}
            return {"exr": file.read_bytes(), "samples": self.samples, "times": self.times, **camera}

    def __setstate__(self, state: dict[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "picture.exr")).write_bytes(state.pop("exr"))
            vars(self).update(state, _own=_core.Picture.read_render(file), _device="")

    def __repr__(self) -> str:
        return "<Picture {} x {}{}>".format(*self.size, "".join(f", {name}" for name in self.layers))

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(file := Path(folder, "picture.png"))
            return file.read_bytes()

    def _view(self, values: _core.PictureValues) -> Pixels:
        pixels = np.asarray(values).reshape(self._own.height, self._own.width, -1)
        return pixels[..., 0] if pixels.shape[2] == 1 else pixels


def exposure_options(exposure: object) -> dict[str, object]:
    return {"auto_exposure": True} if exposure == "auto" else {"exposure": exposure}
