"""A scene, and the edits to it."""

import copy
import copyreg
import json
import math
import os
import re
import time
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ibl_render import _core
from ibl_render._arguments import Folders, allowed_folders, as_array, numbers
from ibl_render._calls import PathLike, call, warn
from ibl_render._errors import InputError

MESH_KEYS = ("positions", "triangles", "normals", "uvs")


class Json(NamedTuple):
    """A value as a scene file has it, and the arrays that it names."""

    text: str
    arrays: dict[str, _core.Array]
    folder: Path  #: that its files' names are relative to

    @classmethod
    def of(cls, value: object, path: str) -> "Json":
        arrays: dict[str, _core.Array] = {}
        names: dict[int, tuple[str, object]] = {}  # with the value, lest another take its id

        def name_array(value: object, path: str) -> str:
            if id(value) not in names:
                name, array = names.setdefault(id(value), (uuid.uuid4().hex + ".array", value))[0], numbers(value, path)
                arrays[name] = _core.Array(array.shape, array.reshape(-1).data)
            return names[id(value)][0]

        def plain(value: Any, path: str) -> object:
            key = path.rpartition(".")[2].lower()
            if isinstance(value, str | bool | int | float | None):
                if isinstance(value, float) and not math.isfinite(value):
                    raise InputError(f"{path}: must be a finite number, not {value}")
                return value
            if isinstance(value, os.PathLike):
                return os.fspath(value)
            if isinstance(value, Mapping):
                return {str(own): plain(item, f"{path}.{own}".lstrip(".")) for own, item in value.items()}
            if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
                value = as_array(value)
            if key in MESH_KEYS or (key not in ("matrix", "intrinsics") and getattr(value, "ndim", 0) >= 2):
                return name_array(value, path)
            if hasattr(value, "__array__"):
                return plain(numbers_as_lists(value, path), path)
            if isinstance(value, Sequence):
                return [plain(item, f"{path}.{index}") for index, item in enumerate(value)]
            raise InputError(f"{path}: a scene cannot hold a {type(value).__name__}")

        try:
            return cls(json.dumps(plain(value, path)), arrays, Path.cwd())
        except RecursionError:
            raise InputError(f"{path or 'the scene'}: it is nested too deeply, or holds itself") from None


def numbers_as_lists(value: object, path: str) -> object:
    array = np.asarray(value)
    if array.dtype.kind not in "biufU":
        raise InputError(f"{path}: a scene cannot hold {array.dtype}")
    return (array.astype(float) if array.dtype.kind == "f" else array).tolist()


Edits = tuple[tuple[str, Json], ...]


def with_edits(edits: Edits, values: Mapping[str, object]) -> Edits:
    """A path's earlier edits go, so that ten thousand views cost no more than one."""
    for path, value in values.items():
        if not isinstance(path, str):
            raise InputError(f'path: must be text such as "camera.orbit", not {path!r}')
        kept = (edit for edit in edits if path.endswith("+") or not f"{edit[0]}.".startswith(f"{path}."))
        edits = (*kept, (path, Json.of(value, path)))
    return edits


class Scene:
    """A checked scene with its models. It has the keys and defaults of a scene file.

    An array may stand wherever a map or a texture is named, and a mesh may have `positions`, `triangles`, `normals`
    and `uvs` in place of `file`. Arrays are copied.
    """

    _edits: Edits
    _allowed: tuple[Path, ...] = ()

    def __init__(
        self, content: Mapping[str, object], settings: Mapping[str, object] | None = None, *, allow_files: Folders = ()
    ) -> None:
        """From a dictionary. Its files' names are relative to the current folder."""
        if not isinstance(content, Mapping):
            raise InputError(f"content: must be a dictionary, not a {type(content).__name__}; Scene.load reads files")
        self._allowed = allowed_folders(allow_files)
        self._begin(Path.cwd() / "scene", Json.of(content, ""), settings)

    @classmethod
    def load(
        cls, file: PathLike, settings: Mapping[str, object] | None = None, *, allow_files: Folders = ()
    ) -> "Scene":
        """From a scene file, or a model or a map that stands for one. `settings` are as for `update`.

        Models may name the files in the folders `allow_files`, besides those in their own.
        """
        scene = cls.__new__(cls)
        scene._allowed = allowed_folders(allow_files)
        scene._begin(Path(file).absolute(), None, settings)
        return scene

    def set(self, path: str, value: object) -> None:
        """As `--set PATH=VALUE`, in place of what was set there before. After an InputError the scene is as it was."""
        self.update({path: value})

    def update(self, settings: Mapping[str, object]) -> None:
        """Sets several paths in order, and checks the scene once."""
        edits = with_edits(self._edits, settings)
        self._loaded, self._edits = self._load(edits), edits

    def copy(self) -> "Scene":
        """It shares the models, textures and arrays, but not later edits."""
        return copy.copy(self)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_loaded"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _seconds=math.inf)
        self.update({})

    def _begin(self, file: Path, content: Json | None, settings: Mapping[str, object] | None) -> None:
        self._file, self._content = file, content
        self._edits = ()
        self._seconds = math.inf  # of the last load
        self._warned: frozenset[str] = frozenset()
        self.update(settings or {})

    def _with(self, settings: Mapping[str, object]) -> _core.LoadedScene:
        """For one render."""
        return self._load(self._edits + with_edits((), settings)) if settings else self._loaded

    def _load(self, edits: Edits) -> _core.LoadedScene:
        overrides = [_core.Override(path, value.text, "set", False, value.folder) for path, value in edits]
        arrays = dict(self._content.arrays if self._content else {})
        for _, value in edits:
            arrays |= value.arrays
        text = self._content.text if self._content else None
        heard: list[str] = []

        def load(watcher: _core.Watcher) -> _core.LoadedScene:
            return _core.LoadedScene(self._file, text, overrides, arrays, self._allowed, watcher)

        # New numbers name nothing that must be read, and another thread would take longer than they do.
        is_quick = self._seconds < 0.05 and not any('"' in edit[1].text for edit in edits if edit not in self._edits)
        start = time.monotonic()
        try:
            loaded = (
                load(_core.Watcher(heard.append, None, heard.append))
                if is_quick
                else call(load, on_warning=heard.append)
            )
        except InputError as error:
            raise InputError(self._reworded(str(error))) from None
        self._seconds = time.monotonic() - start
        for message in heard:
            if message not in self._warned:
                warn(self._reworded(message))
        self._warned = frozenset(heard)
        return loaded

    def _reworded(self, message: str) -> str:
        """A dictionary has no file and no lines."""
        return re.sub(rf"(?m)^{re.escape(str(self._file))}(:\d+:\d+)?: ", "", message) if self._content else message


def _pickled(array: _core.Array) -> tuple[Any, ...]:
    return _core.Array, (array.shape, np.array(array))


copyreg.pickle(_core.Array, _pickled)
