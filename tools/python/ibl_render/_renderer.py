"""One device, and what stays on it."""

from collections.abc import Iterable
from typing import Literal

from ibl_render import _core
from ibl_render._arguments import filled
from ibl_render._calls import Device, PathLike, Progress
from ibl_render._errors import InputError
from ibl_render._picture import Picture
from ibl_render._scene import Scene


class Renderer:
    """One OpenCL device. It keeps its kernels and the last scene, and prepares again only what has changed."""

    device: str
    """The device's name."""

    def __init__(self, device: str | int | None = None) -> None:
        """`device` is `cpu`, `gpu`, an index or part of a name. The default is as for `--device`."""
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
        try:
            width, height = (None, None) if size is None else size
        except (TypeError, ValueError):
            raise InputError(f"size: must be (width, height), not {size!r}") from None
        settings = {"render.samples": samples, "render.seed": seed, "film.width": width, "film.height": height}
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
        loaded = scene._with({path: value for path, value in settings.items() if value is not None})
        own = self._device.call(lambda renderer, watcher: renderer.render(loaded, options, watcher), progress)
        return Picture._of(own, self._choice)

    def warm(self, progress: Progress | None = None) -> None:
        """Builds all that any scene can need, as `ibl-render warm` does."""
        self._device.call(lambda renderer, watcher: renderer.warm(watcher), progress)

    def __repr__(self) -> str:
        return f"<Renderer on {self.device}>"


def options_for_layers(layers: Iterable[str]) -> _core.RenderOptions:
    names = layers.split(",") if isinstance(layers, str) else list(layers)
    known = list(_core.LAYERS)
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"layers: {unknown[0]!r} is not one of {', '.join(known)}")
    return _core.RenderOptions(set(names))
