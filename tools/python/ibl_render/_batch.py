"""The program's `batch`."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ibl_render import _core
from ibl_render._arguments import Folders, allowed_folders, filled
from ibl_render._calls import Device, PathLike, Progress
from ibl_render._commands import Report
from ibl_render._errors import InputError
from ibl_render._renderer import options_for_layers, render_settings
from ibl_render._scene import Json


def as_list(files: PathLike | Iterable[PathLike]) -> list[PathLike]:
    return [files] if isinstance(files, str | os.PathLike) else list(files)


def as_text(value: object, path: str) -> str:
    encoded = Json.of(value, path)
    if encoded.arrays:
        raise InputError(f"{path}: a batch takes files, not arrays")
    return encoded.text


def batch(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    settings: Mapping[str, object] | None = None,
    *,
    samples: int | None = None,
    size: tuple[int, int] | None = None,
    seed: int | None = None,
    layers: Iterable[str] = (),
    denoise: bool = False,
    half: bool = False,
    normalize: bool = False,
    animation: str | int | None = None,
    compare: Mapping[str, object] | None = None,
    allow_files: Folders = (),
    device: str | int = "",
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """Renders scenes, models and folders of them to the folder `output`. A job that fails is in the report.

    `settings` are as for `Scene.update`, and `compare` holds the options of `compare`. The other options are the
    program's: format, views, cameras, fps, frames, video, turntable, turn, environments, vary, shard, skip_existing,
    golden, update_golden, rewrite_golden, report, junit and sheet. `frames` and `shard` are pairs, and `vary` is a
    dictionary of lists.
    """
    of_models = {"objects.*.normalize": normalize or None, "objects.*.animation": animation}
    values = {**(settings or {}), **render_settings(samples, size, seed)}
    values |= {path: value for path, value in of_models.items() if value is not None}
    chosen = filled(
        _core.BatchOptions(
            [_core.Override(path, as_text(value, path), "", False, Path()) for path, value in values.items()],
            filled(options_for_layers(layers), {"denoise": denoise}),
            filled(_core.SaveOptions(), {"precision": "half" if half else "full"}),
            filled(_core.CompareOptions(), compare or {}),
            allowed_folders(allow_files),
        ),
        {"plays_animation": animation is not None} | options | {"inputs": inputs, "output": output},
        inputs=as_list,
        environments=as_list,
        format=lambda name: "." + name.lower().lstrip("."),
        shard=lambda pair: _core.Shard(*pair),
        frames=lambda pair: _core.FrameRange(*pair),
        vary=lambda lists: [_core.Variation(path, as_text(list(own), path)) for path, own in lists.items()],
    )
    text = Device(str(device)).call(lambda renderer, watcher: renderer.batch(chosen, watcher), progress)
    return Report(json.loads(text, object_hook=Report))
