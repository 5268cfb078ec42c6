"""Runs a program, and measures its time and memory."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class BenchmarkError(Exception):
    """A measurement could not be made. The message is for the user."""


@dataclass(frozen=True)
class Usage:
    wall_seconds: float
    peak_mebibytes: float
    #: Of all threads, in the program and in the system.
    cpu_seconds: float


@dataclass(frozen=True)
class Finished:
    output: str
    errors: str
    usage: Usage


def read_back(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def measure(
    command: Sequence[str | Path], environment: Mapping[str, str] | None = None, statuses: Sequence[int] = (0,)
) -> Finished:
    """Raises BenchmarkError unless the command ends with one of `statuses`. `environment` is added to ours."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(words, stdout=output, stderr=errors, env={**os.environ, **(environment or {})})
        except OSError as error:
            raise BenchmarkError(f"cannot run {words[0]}: {error.strerror}") from error
        _, status, resources = os.wait4(process.pid, 0)
        peak = resources.ru_maxrss * MAXRSS_BYTES / 2**20
        usage = Usage(time.perf_counter() - start, peak, resources.ru_utime + resources.ru_stime)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            reason = read_back(errors).strip()[-2000:]
            raise BenchmarkError(f"{shlex.join(words)} ended with status {process.returncode}:\n{reason}")
        return Finished(read_back(output), read_back(errors), usage)
