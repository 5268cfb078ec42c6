"""One device, and what stays on it."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ibl_render import _core
from ibl_render._arguments import as_array, filled
from ibl_render._calls import Device, PathLike, Progress
from ibl_render._errors import InputError
from ibl_render._picture import Camera, Picture, Pixels
from ibl_render._scene import Scene


class Renderer:
    """One OpenCL device. It keeps its kernels and the last scene, and prepares again only what has changed."""

    device: str
    """The device's name."""

    def __init__(self, device: str | int | None = None) -> None:
        """`device` is `cpu`, `gpu`, an index, part of a name, `all` or a list with commas, as for `--device`."""
        self._choice = "" if device is None else str(device)
        self._device = Device(self._choice)
        self.device = self._device.call(lambda renderer, _: renderer.device_name())

    def render(
        self,
        scene: Scene,
        *,
        samples: int | None = None,
        size: tuple[int, int] | None = None,
        seed: int | None = None,
        layers: Iterable[str] = (),
        progress: Progress | None = None,
        denoise: bool = False,
        noise: float | None = None,
        time_limit: float | None = None,
        region: tuple[int, int, int, int] | None = None,
        sample_range: tuple[int, int] | None = None,
        checkpoint: PathLike | None = None,
        lanes: int | None = None,
        texture: Literal["image", "buffer"] | None = None,
        kernels: Literal["auto", "general", "special"] = "auto",
    ) -> Picture:
        """The options are the program's, and leave the scene as it is. Other threads run meanwhile.

        `size` is (width, height), and `region` is (x, y, width, height). `layers` are names that `--layers` takes,
        such as depth. `progress` is called on this thread with the share that is done; if it raises, the render stops.
        """
        if not isinstance(scene, Scene):
            raise InputError(f"scene: must be a Scene, not a {type(scene).__name__}")
        settings = render_settings(samples, size, seed)
        options = filled(
            options_for_layers(layers),
            {
                "denoise": denoise,
                "noise": noise,
                "time_limit": time_limit,
                "region": region,
                "sample_range": sample_range,
                "checkpoint": checkpoint,
                "lanes": lanes,
                "texture": texture,
                "kernels": None if kernels == "auto" else kernels,
            },
            region=lambda box: _core.PixelRegion(*box),
            sample_range=lambda ends: _core.SampleRange(*ends),
            texture=lambda kind: _core.MapTexture.__members__[kind],
            kernels=lambda kind: _core.Kernels.__members__[kind],
        )
        loaded = scene._with(settings)
        own = self._device.call(lambda renderer, watcher: renderer.render(loaded, options, watcher), progress)
        return Picture._of(own, self._choice)

    def render_cameras(
        self,
        scene: Scene,
        cameras: Iterable[Camera | ArrayLike] | ArrayLike,
        *,
        intrinsics: ArrayLike | None = None,
        **options: Any,
    ) -> Pixels:
        """One array of (cameras, height, width, channels): premultiplied RGBA, then the `layers` in their order.

        A camera is a Camera, or a 4 x 4 matrix from the camera to the world. `intrinsics` is a 3 x 3 matrix for all of
        those, or one for each. The options are those of `render`.
        """
        given: Any = cameras
        views = list(as_array(given) if hasattr(given, "__dlpack__") else given)
        lenses = None if intrinsics is None else as_array(intrinsics)
        if not views or (lenses is not None and lenses.shape not in ((3, 3), (len(views), 3, 3))):
            raise InputError("cameras: there must be one or more, and one 3 x 3 of intrinsics for all or for each")
        names = layer_names(options.pop("layers", ()))
        if "lights" in names:
            raise InputError("layers: lights has no fixed channels, so only `render` gives it")
        pixels = np.empty(0, np.float32)
        for number, view in enumerate(views):
            own = scene.copy()
            if isinstance(view, Camera):
                own.update({"camera.matrix": view.to_world, "camera.type": view.projection})
                if view.intrinsics is not None:
                    own.set("camera.intrinsics", view.intrinsics)
            else:
                own.set("camera.matrix", view)
            if lenses is not None:
                own.set("camera.intrinsics", lenses if lenses.ndim == 2 else lenses[number])
            picture = self.render(own, layers=names, **options)
            channels = np.dstack([picture.rgb, picture.alpha, *(picture.layers[name] for name in names)])
            if number == 0:
                pixels = np.empty((len(views), *channels.shape), np.float32)
            pixels[number] = channels
        return pixels

    def warm(self, progress: Progress | None = None) -> None:
        """Builds all that any scene can need, as `ibl-render warm` does."""
        self._device.call(lambda renderer, watcher: renderer.warm(watcher), progress)

    def __repr__(self) -> str:
        return f"<Renderer on {self.device}>"


def render_settings(samples: int | None, size: tuple[int, int] | None, seed: int | None) -> dict[str, object]:
    try:
        width, height = (None, None) if size is None else size
    except (TypeError, ValueError):
        raise InputError(f"size: must be (width, height), not {size!r}") from None
    settings = {"render.samples": samples, "render.seed": seed, "film.width": width, "film.height": height}
    return {path: value for path, value in settings.items() if value is not None}


def layer_names(layers: Iterable[str]) -> list[str]:
    return layers.split(",") if isinstance(layers, str) else list(layers)


def options_for_layers(layers: Iterable[str]) -> _core.RenderOptions:
    names = layer_names(layers)
    known = list(_core.LAYERS)
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"layers: {unknown[0]!r} is not one of {', '.join(known)}")
    return _core.RenderOptions(set(names))
