"""Lights spheres and models with an HDR environment map, on any OpenCL device, straight into NumPy.

import ibl_render as ibl

renderer = ibl.Renderer()
scene = ibl.Scene.load("model.glb", {"environment.file": "sky.exr"})
scene.set("camera.orbit", [30, 20])
renderer.render(scene, samples=64, size=(256, 256)).save("out.png")
"""

try:
    from ibl_render._core import library_version
except ImportError as error:
    if "OpenCL" not in str(error):
        raise
    raise ImportError(
        f"{error}. ibl_render needs an OpenCL driver and its loader. To render on the CPU, install PoCL: on Debian "
        "and Ubuntu, run `sudo apt-get install pocl-opencl-icd`. For a GPU, install its maker's driver."
    ) from None

from ibl_render import testing
from ibl_render._batch import batch
from ibl_render._commands import Comparison, Report, bake, compare, devices, inspect, merge
from ibl_render._errors import DeviceError, Error, InputError, RenderWarning
from ibl_render._picture import Camera, Picture
from ibl_render._renderer import Renderer
from ibl_render._scene import Scene

__version__ = library_version()
__all__ = [
    "Camera",
    "Comparison",
    "DeviceError",
    "Error",
    "InputError",
    "Picture",
    "RenderWarning",
    "Renderer",
    "Report",
    "Scene",
    "bake",
    "batch",
    "compare",
    "devices",
    "inspect",
    "merge",
    "testing",
]
