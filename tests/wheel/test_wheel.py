"""The installed wheel, for tools/check-wheel."""

import importlib.metadata
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ibl_render as ibl

WHEEL = importlib.metadata.distribution("ibl-render")
GREYS = np.arange(256, dtype=np.uint8).reshape(16, 16)


def tiff(folder, compression, pixels, bits):
    """16 × 16 and grey, compressed by libtiff's own tool."""
    tags = {256: 16, 257: 16, 258: bits, 259: 1, 262: 1, 273: 8, 277: 1, 278: 16, 279: len(pixels)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    header = struct.pack("<2sHI", b"II", 42, 8 + len(pixels))
    (folder / "plain.tif").write_bytes(header + pixels + struct.pack("<H", len(tags)) + entries + bytes(4))
    subprocess.run(["tiffcp", "-c", compression, "plain.tif", "packed.tif"], cwd=folder, check=True)
    return folder / "packed.tif"


@pytest.mark.parametrize("compression", ["none", "lzw", "zip", "packbits", "lzma", "zstd", "lerc", "jpeg"])
def test_tiff_files_are_read(tmp_path, compression):
    linear = ibl.Picture.read(tiff(tmp_path, compression, GREYS.tobytes(), 8)).rgb[..., 0]
    encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    assert 255 * encoded == pytest.approx(GREYS, abs=6 if compression == "jpeg" else 0.01)


def test_jbig_is_refused_by_the_package_and_by_the_program(tmp_path):
    fax = tiff(tmp_path, "jbig", bytes(32), 1)
    with pytest.raises(ibl.InputError, match=r"packed\.tif.*leaves out JBIG"):
        ibl.Picture.read(fax)
    command = [sys.executable, "-m", "ibl_render", "inspect", fax]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2 and "leaves out JBIG" in done.stderr
    assert "libjbig" not in Path("/proc/self/maps").read_text()


def test_the_licences_are_named_and_carried():
    licences = WHEEL.metadata["License-Expression"].split(" AND ")
    assert {"MIT", "LGPL-2.1-or-later", "libtiff"} <= set(licences)
    assert not [name for name in licences if name.startswith(("GPL", "AGPL")) and "GCC-exception" not in name]
    texts = WHEEL.metadata.get_all("License-File")
    assert {"LICENSE", "bundled/NOTICE", "bundled/common-licenses/LGPL-2.1"} <= set(texts)
    assert all(WHEEL.read_text(f"licenses/{name}") for name in texts)
