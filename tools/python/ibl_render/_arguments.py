"""From Python's values to the library's."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ibl_render._calls import PathLike
from ibl_render._errors import InputError

Options = TypeVar("Options")
Folders = PathLike | Iterable[PathLike]


def allowed_folders(given: Folders) -> tuple[Path, ...]:
    """Absolute, since the current folder may change before the next edit."""
    try:
        names = [os.fspath(name) for name in ([given] if isinstance(given, str | os.PathLike) else given)]
        if all(names):
            return tuple(Path(name).absolute() for name in names)
    except TypeError:
        pass
    raise InputError(f"allow_files: must be a folder or a list of folders, not {given!r}")


def as_array(value: Any) -> NDArray[Any]:
    """Another library's array comes through DLPack, unless it has a way of its own."""
    is_foreign = hasattr(value, "__dlpack__") and not hasattr(value, "__array__")
    array: NDArray[Any] = np.from_dlpack(value) if is_foreign else np.asarray(value)
    return array


def numbers(value: object, name: str) -> NDArray[Any]:
    """Contiguous, and of one of the four types that the library takes."""
    try:
        array = as_array(value)
    except (TypeError, ValueError, BufferError, RuntimeError) as error:
        raise InputError(f"{name}: must be an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name}: must be an array of real numbers, not of {array.dtype}")
    kind = "f4" if array.dtype.kind in "bf" else array.dtype.str[1:] if array.dtype.str[1:] in ("u1", "u2") else "i8"
    with np.errstate(over="ignore"):  # the library speaks of infinities itself
        return np.require(array, kind, ["C_CONTIGUOUS", "ALIGNED"])


def filled(options: Options, values: Mapping[str, Any], **converters: Callable[[Any], object]) -> Options:
    """Sets those of `values` that are not None."""
    for name, value in values.items():
        if value is None:
            continue
        if not hasattr(options, name):
            known = ", ".join(other for other in dir(options) if not other.startswith("_"))
            raise InputError(f"{name}: there is no such option; there are {known}")
        try:
            if isinstance(value, float) and math.isnan(value):
                raise ValueError
            if choices := getattr(getattr(options, name), "__members__", None):
                setattr(options, name, choices[value])
            else:
                setattr(options, name, converters[name](value) if name in converters else value)
        except (TypeError, ValueError, KeyError):
            raise InputError(f"{name}: cannot be {value!r}") from None
    return options
