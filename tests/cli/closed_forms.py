"""The manual's formulas for maps and materials in NumPy, and a test that looks at one spot of a plane."""

import numpy as np

from model_files import write_image
from program import ProgramTest


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def towards(polar_degrees, azimuth_degrees=0):
    """The direction at an angle from +Y, turned from +X towards +Z."""
    polar, azimuth = np.radians(polar_degrees), np.radians(azimuth_degrees)
    return np.array([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)])


def texel_directions(width, height):
    """The centre and the solid angle of each texel in the `blender` layout, indexed [y, x]."""
    azimuth, polar = np.meshgrid((np.arange(width) + 0.5) / width * 360 - 180, (np.arange(height) + 0.5) / height * 180)
    solid_angles = np.sin(np.radians(polar)) * 2 * np.pi**2 / (width * height)
    return np.moveaxis(towards(polar, azimuth), 0, -1), solid_angles


def compass_map():
    """Its radiance is 1 + direction, so a pixel tells where its ray went."""
    return 1 + texel_directions(256, 128)[0]


def sun_map(x, y, irradiance, width=512):
    """A black map with one bright texel, and the direction of that sun."""
    directions, solid_angles = texel_directions(width, width // 2)
    texels = np.zeros_like(directions)
    texels[y, x] = np.divide(irradiance, solid_angles[y, x])
    return texels, directions[y, x]


def fresnel(cosine, ior):
    """A dielectric's reflectance, where `ior` is the far side's index over the near side's."""
    inside = np.sqrt(np.maximum(0, 1 - (1 - cosine**2) / ior**2))
    s, p = (cosine - ior * inside) / (cosine + ior * inside), (ior * cosine - inside) / (ior * cosine + inside)
    return (s**2 + p**2) / 2


def ggx(view, light, facet, roughness):
    """D G of a surface that faces +Y."""
    alpha2 = roughness**4

    def smith_lambda(cosine):
        return (np.sqrt(alpha2 * (1 - cosine**2) + cosine**2) / np.abs(cosine) - 1) / 2

    distribution = alpha2 / (np.pi * (facet[..., 1] ** 2 * (alpha2 - 1) + 1) ** 2)
    return distribution / (1 + smith_lambda(view[1]) + smith_lambda(light[..., 1]))


def schlick_lobe(view, light, roughness, f0):
    """F D G / (4 μv μl), for one scattering."""
    facet = unit(view + light)
    reflectance = f0 + (1 - f0) * (1 - facet @ view) ** 5
    return reflectance * ggx(view, light, facet, roughness) / (4 * view[1] * light[..., 1])


def albedo(lobe):
    """The integral of lobe(light) μl over the upper half."""
    directions, solid_angles = (values[:256] for values in texel_directions(1024, 512))
    return np.sum(lobe(directions) * directions[..., 1] * solid_angles)


class PlaneTest(ProgramTest):
    def use_map(self, texels):
        write_image(self.folder / "map.exr", texels)

    def radiance(self, material, view, normal=(0, 1, 0), environment=None, **render):
        """What a plane under the map sends towards `view`."""
        self.write_scene(
            "scene.json",
            camera={"type": "orthographic", "position": list(view), "view_height": 0.01},
            film={"width": 8, "height": 8},
            render={"samples": 1024} | render,
            environment={"file": "map.exr"} | (environment or {}),
            objects=[{"type": "plane", "normal": list(normal), "material": material}],
        )
        return self.render()[..., :3].mean(axis=(0, 1), dtype=float)

    def assert_within(self, actual, expected, share):
        self.assert_close(np.divide(actual, expected), 1, share)
