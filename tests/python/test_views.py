from pathlib import Path

import numpy as np
import pytest

import ibl_render as ibl

CONFIG = """ocio_profile_version: 2
search_path: .
roles: {default: working, scene_linear: working}
displays: {sRGB: [!<View> {name: Graded, colorspace: graded}]}
colorspaces:
  - !<ColorSpace> {name: working}
  - !<ColorSpace> {name: graded, from_scene_reference: !<FileTransform> {src: gain.cube}}
"""


def test_each_save_reads_the_config_and_its_lut_as_they_are():
    def assert_white_becomes(level):
        ibl.Picture(np.ones((2, 2, 3))).save("a.png", exposure=0, ocio_config="config.ocio")
        assert ibl.Picture.read("a.png").rgb == pytest.approx(((level + 0.055) / 1.055) ** 2.4, abs=1e-4)

    Path("config.ocio").write_text(CONFIG)
    with pytest.raises(ibl.InputError, match=r"gain\.cube"):
        assert_white_becomes(1)
    for gain in 0.4, 0.8:
        Path("gain.cube").write_text(f"LUT_1D_SIZE 2\n0 0 0\n{gain} {gain} {gain}\n")
        assert_white_becomes(gain)
    Path("config.ocio").write_text(CONFIG.replace("colorspace: graded", "colorspace: working"))
    assert_white_becomes(1)
