"""How the library is called: on another thread, so that Ctrl-C need not wait for a compiler or a large file."""

import functools
import logging
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from itertools import takewhile
from queue import Empty, SimpleQueue
from typing import TypeVar

from ibl_render import _core
from ibl_render._errors import RenderWarning

Result = TypeVar("Result")
Progress = Callable[[float], object]
PathLike = str | os.PathLike[str]


def warn(message: str) -> None:
    """Points at the user's line."""
    own = takewhile(
        lambda entry: entry[0].f_globals.get("__package__") == __package__, traceback.walk_stack(sys._getframe())
    )
    warnings.warn(message, RenderWarning, stacklevel=len(list(own)) + 1)


def call(
    job: Callable[[_core.Watcher], Result], progress: Progress | None = None, on_warning: Callable[[str], None] = warn
) -> Result:
    """The callbacks run on this thread. Any exception here cancels the job."""
    events: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
    outcome: Future[Result] = Future()
    watcher = _core.Watcher(
        lambda message: events.put(lambda: on_warning(message)),
        None if progress is None else lambda share: events.put(lambda: progress(share)),
        # Unless logging is set up otherwise, this level reaches the terminal.
        logging.getLogger("ibl_render").warning,
    )

    def work() -> None:
        try:
            outcome.set_result(job(watcher))
        except Exception as error:
            outcome.set_exception(error)
        finally:
            events.put(None)

    try:
        threading.Thread(target=work, name="ibl-render").start()
        while True:
            # With no timeout, a signal that another thread received would not wake this one.
            try:
                event = events.get(timeout=0.1)
            except Empty:
                continue
            if event is None:
                return outcome.result()
            event()
    finally:
        watcher.cancel()


class Device:
    """A renderer of the library, for which threads take turns."""

    def __init__(self, choice: str) -> None:
        _core.tune_drivers()
        self._renderer = _core.Renderer(choice)
        self._locks: dict[int, threading.Lock] = {}  # by process: a fork may copy one that is held

    def call(self, job: Callable[[_core.Renderer, _core.Watcher], Result], progress: Progress | None = None) -> Result:
        def in_turn(watcher: _core.Watcher) -> Result:
            with self._locks.setdefault(os.getpid(), threading.Lock()):
                return job(self._renderer, watcher)

        return call(in_turn, progress)


@functools.cache
def shared_device(choice: str) -> Device:
    """For saving, inspecting and baking, which must not wait for a render or keep its scene in memory."""
    return Device(choice)
