"""Builds as scikit-build-core does. On Debian and its kin, the wheel then gets its libraries and their licences."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

from scikit_build_core import build
from scikit_build_core.build import build_sdist, get_requires_for_build_sdist, get_requires_for_build_wheel

from wheel_licences import add_licences

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_sdist", "get_requires_for_build_wheel"]

#: manylinux counts on every system to have these, but a slim container has not.
OFTEN_MISSING = ("libglib", "libgobject", "libexpat")
#: It is under the GPL. absent_codec.c takes its place.
JBIG = "libjbig.so.0"


def add_libraries(wheel: Path) -> Path:
    from auditwheel import main, policy
    from auditwheel.libc import Libc

    rules = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_text(encoding="utf-8"))
    for rule in rules:
        rule["lib_whitelist"] = [name for name in rule["lib_whitelist"] if not name.startswith(OFTEN_MISSING)]
    stricter, folder = wheel.with_name("policy.json"), wheel.with_name("whole")
    stricter.write_text(json.dumps(rules), encoding="utf-8")
    # The loader must be the one that knows this machine's drivers.
    left_out = ["--exclude", "libOpenCL.so.*", "--exclude", JBIG]
    command = ["auditwheel", "repair", *left_out, "--wheel-dir", str(folder), str(wheel)]
    with patch.dict(policy._POLICY_JSON_MAP, {Libc.GLIBC: stricter}), patch.object(sys, "argv", command):
        if main.main():
            raise RuntimeError("auditwheel could not copy the libraries into the wheel")
    return next(folder.iterdir())


def replace_jbig(folder: Path) -> None:
    for library in list(folder.iterdir()):
        if JBIG in subprocess.check_output(["patchelf", "--print-needed", library], text=True).split():
            codec, source = folder / "libibl-absent-codec.so", Path(__file__).with_name("absent_codec.c")
            subprocess.run(["cc", "-shared", "-fPIC", "-nostdlib", "-o", codec, source], check=True)
            subprocess.run(["patchelf", "--replace-needed", JBIG, codec.name, library], check=True)
            subprocess.run(["patchelf", "--set-rpath", "$ORIGIN", library], check=True)


def settle_licences(wheel: Path) -> None:
    from auditwheel.wheeltools import InWheel

    pybind11 = next(file for file in importlib.metadata.files("pybind11") or [] if file.name == "LICENSE")
    with InWheel(wheel, wheel) as content:
        libraries = content / "ibl_render.libs"
        add_licences(next(content.glob("*.dist-info")), list(libraries.iterdir()), Path(pybind11.locate()))
        replace_jbig(libraries)


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    # The texts of the licences come from dpkg's packages, and no library goes without its own.
    bundles = sys.platform == "linux" and shutil.which("dpkg-query") and os.environ.get("IBL_BUNDLE") != "0"
    Path(wheel_directory).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=wheel_directory) as scratch:
        wheel = Path(scratch, build.build_wheel(scratch, config_settings, metadata_directory))
        if bundles:
            wheel = add_libraries(wheel)
            settle_licences(wheel)
        return wheel.replace(Path(wheel_directory, wheel.name)).name
