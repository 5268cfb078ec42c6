"""For pytest and unittest."""

import os
from pathlib import Path
from typing import Any

from ibl_render._calls import PathLike
from ibl_render._commands import Image, as_picture, compare


def assert_matches_golden(picture: Image, golden: PathLike, *, update: bool | None = None, **options: Any) -> None:
    """Raises AssertionError unless `compare`, with these options, finds that they agree.

    A failure leaves NAME.diff.png and the picture, as NAME.actual with the golden's extension, beside the golden. A
    pass removes them. With `update`, or IBL_UPDATE_GOLDEN=1 in the environment, the picture becomes the golden.
    """
    __tracebackhide__ = True
    found, file = as_picture(picture, "picture"), Path(golden)
    actual, difference = file.with_suffix(f".actual{file.suffix}"), file.with_suffix(".diff.png")
    for stale in actual, difference:
        if not (isinstance(picture, str | os.PathLike) and stale.resolve() == Path(picture).resolve()):
            stale.unlink(missing_ok=True)
    if os.environ.get("IBL_UPDATE_GOLDEN") == "1" if update is None else update:
        found.save(file)
        return
    if not file.exists():
        found.save(actual)
        raise AssertionError(f"{file}: there is no such golden. If {actual} is right, run with IBL_UPDATE_GOLDEN=1")
    if verdict := compare(found, file, **options):
        return
    found.save(actual)
    compare(found, file, diff=difference, **options)
    raise AssertionError(f"{file}: {verdict.message}\nSee {difference} and {actual}")
