"""Builds as scikit-build-core does. On Linux, auditwheel then copies the libraries into the wheel."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

from scikit_build_core import build
from scikit_build_core.build import build_sdist, get_requires_for_build_sdist, get_requires_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_sdist", "get_requires_for_build_wheel"]

#: manylinux counts on every system to have these, but a slim container has not.
OFTEN_MISSING = ("libglib", "libgobject", "libexpat")


def add_libraries(wheel: Path) -> Path:
    from auditwheel import main, policy
    from auditwheel.libc import Libc

    rules = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_text(encoding="utf-8"))
    for rule in rules:
        rule["lib_whitelist"] = [name for name in rule["lib_whitelist"] if not name.startswith(OFTEN_MISSING)]
    stricter, folder = wheel.with_name("policy.json"), wheel.with_name("whole")
    stricter.write_text(json.dumps(rules), encoding="utf-8")
    # The loader must be the one that knows this machine's drivers.
    command = ["auditwheel", "repair", "--exclude", "libOpenCL.so.*", "--wheel-dir", str(folder), str(wheel)]
    with patch.dict(policy._POLICY_JSON_MAP, {Libc.GLIBC: stricter}), patch.object(sys, "argv", command):
        if main.main():
            raise RuntimeError("auditwheel could not copy the libraries into the wheel")
    return next(folder.iterdir())


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    Path(wheel_directory).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=wheel_directory) as scratch:
        wheel = Path(scratch, build.build_wheel(scratch, config_settings, metadata_directory))
        if sys.platform == "linux":
            wheel = add_libraries(wheel)
        return wheel.replace(Path(wheel_directory, wheel.name)).name
