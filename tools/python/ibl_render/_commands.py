"""The program's `compare`, `inspect`, `bake`, `merge` and `devices`."""

import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from numpy.typing import ArrayLike

from ibl_render import _core
from ibl_render._arguments import Folders, allowed_folders, filled
from ibl_render._calls import PathLike, Progress, call, shared_device
from ibl_render._errors import InputError
from ibl_render._picture import Picture, exposure_options

Image = Picture | PathLike | ArrayLike


class Report(dict[str, Any]):
    """What the command prints with `--json`. Its keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"{name}; a report has {', '.join(self)}")
        return self[name]


class Comparison(Report):
    """It is true if the pictures agree."""

    agree: bool
    message: str
    mode: str
    rmse: float
    max_error: float

    def __bool__(self) -> bool:
        return self.agree


def as_picture(image: Image, name: str) -> Picture:
    if isinstance(image, Picture):
        return image
    if isinstance(image, str | os.PathLike):
        return Picture.read(image)
    try:
        return Picture(image)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def compare(
    picture: Image,
    golden: Image,
    *,
    diff: PathLike | None = None,
    exposure: float | Literal["auto"] | None = None,
    **options: object,
) -> Comparison:
    """Each is a Picture, a file or an array. `diff` is a PNG or JPEG to draw the difference to.

    The options are the program's: mode, fail, fail_relative, fail_percent, hard_fail, flip_mean, tonemap, mask,
    ignore_alpha, ignore_profiles, and ignore_layers as a list. With a `variance` layer in either, noise is told from
    change.
    """
    for given in picture, golden, options.get("mask"):
        if (
            diff is not None
            and isinstance(given, str | os.PathLike)
            and Path(diff).exists()
            and Path(given).exists()
            and Path(diff).samefile(given)
        ):
            raise InputError(f"diff: {diff} would replace an input")
    pair = as_picture(picture, "picture")._own, as_picture(golden, "golden")._own
    chosen = filled(_core.CompareOptions(), options | exposure_options(exposure))
    if diff is not None:
        call(lambda _: _core.save_difference(*pair, Path(diff), chosen))
    return Comparison(json.loads(call(lambda _: _core.compare(*pair, chosen)), object_hook=Report))


def inspect(subject: Image, *, device: str | int = "", allow_files: Folders = ()) -> Report:
    """The facts and faults of a map or a render (a Picture, a file or an array), or of a model's file."""
    if isinstance(subject, str | os.PathLike):
        file, allowed = Path(subject), allowed_folders(allow_files)
        text = shared_device(str(device)).call(lambda renderer, watcher: renderer.inspect_file(file, allowed, watcher))
    else:
        own = as_picture(subject, "subject")._own
        text = shared_device(str(device)).call(lambda renderer, _: renderer.inspect(own))
    return Report(json.loads(text, object_hook=Report))


def bake(
    maps: Image | list[PathLike],
    output: PathLike,
    *,
    device: str | int = "",
    progress: Progress | None = None,
    **options: object,
) -> Report:
    """Prefilters a map (a Picture, a file or an array) or a list of files for an engine, to the folder `output`.

    The options are the program's: size, levels, format, rotation, layout, engine, nonnegative, preview and lanes.
    """
    with tempfile.TemporaryDirectory() as scratch:
        given: Any = maps
        files = list(given) if isinstance(given, list | tuple) else [given]
        if not all(isinstance(file, str | os.PathLike) for file in files):
            files = [Path(scratch, "map.exr")]
            as_picture(given, "maps").save(files[0])
        chosen = filled(_core.BakeOptions(), options | {"maps": files, "output": output})
        text = shared_device(str(device)).call(lambda renderer, watcher: renderer.bake(chosen, watcher), progress)
    return Report(json.loads(text, object_hook=Report))


def merge(parts: Iterable[Picture | PathLike]) -> Picture:
    """The picture that one render of all their samples would give. Each was rendered with a `sample_range`."""
    with tempfile.TemporaryDirectory() as scratch:
        files = []
        for number, part in enumerate(parts):
            files.append(Path(scratch, f"part {number}.exr") if isinstance(part, Picture) else Path(part))
            if isinstance(part, Picture):
                part.save(files[-1], color_space="rec709")
        return Picture._of(call(lambda watcher: _core.merge(files, watcher)), "")


def devices() -> list[Report]:
    """Each has `index`, `name`, `platform`, `type`, `memory_bytes`, `usable` and `default`."""
    _core.tune_drivers()
    found, chosen = call(lambda _: _core.find_devices())
    keys = "index", "name", "platform", "type", "memory_bytes", "usable"
    return [Report({key: getattr(one, key) for key in keys}, default=one.index == chosen) for one in found]
