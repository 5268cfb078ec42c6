"""A real-time renderer in NumPy, which stands for the reader's in docs/real-time.md: small_engine.py SCENE OUT.png

It draws spheres through a projection matrix, and lights them by the split sum (Karis, 2013). Like a real engine it has
conventions of its own, which no scene changes: Mitsuba's layout, one scattering, and roughness in the alpha channel.
ENGINE_BUG names a mistake for it to make.
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
import OpenImageIO

BUG = os.environ.get("ENGINE_BUG")
EXPOSURE_STOPS = -1
SAMPLES_A_SIDE = 4
PROBE_ROWS = 32


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def centres(count):
    return (np.arange(count) + 0.5) / count


def shrink(image, factor):
    return image.reshape(len(image) // factor, factor, -1, factor, image.shape[-1]).mean(axis=(1, 3))


def view_rays(camera, width, height):
    """Unprojects each sample through OpenGL's view and projection matrices."""
    back = unit(np.subtract(camera["position"], camera["target"]))
    right = unit(np.cross([0, 1, 0], back))
    view = np.array([right, np.cross(back, right), back])
    focal = 1 / np.tan(np.radians(camera["fov"]) / 2)
    scale = (focal, focal * width / height) if BUG == "horizontal fov" else (focal * height / width, focal)
    x, y = np.meshgrid(2 * centres(width) - 1, 1 - 2 * centres(height))
    return unit(np.stack([x / scale[0], y / scale[1], -np.ones_like(x)], axis=-1) @ view)


def look_up(texels, directions):
    x, y, z = np.moveaxis(directions, -1, 0)
    rows, columns = texels.shape[:2]
    u = np.arctan2(-x if BUG == "mirrored map" else x, -z) / (2 * np.pi) * columns - 0.5
    v = np.clip(np.arccos(np.clip(y, -1, 1)) / np.pi * rows - 0.5, 0, rows - 1.001)
    i, j, s, t = np.floor(u).astype(int), v.astype(int), (u % 1)[..., None], (v % 1)[..., None]
    above, below = ((1 - s) * texels[row, i % columns] + s * texels[row, (i + 1) % columns] for row in (j, j + 1))
    return (1 - t) * above + t * below


def prefiltered(texels, alpha):
    """The map under a GGX lobe seen head-on. With an alpha of 1 that is the irradiance over pi."""
    if alpha == 0:
        return texels
    phi, theta = np.meshgrid(2 * np.pi * centres(2 * PROBE_ROWS), np.pi * centres(PROBE_ROWS))
    directions = np.stack([np.sin(theta) * np.sin(phi), np.cos(theta), -np.sin(theta) * np.cos(phi)], -1).reshape(-1, 3)
    cosine = directions @ directions.T
    weight = np.maximum(cosine, 0) * np.sin(theta).ravel() / ((1 + cosine) / 2 * (alpha**2 - 1) + 1) ** 2
    light = weight @ shrink(texels, len(texels) // PROBE_ROWS).reshape(-1, 3) / weight.sum(axis=1, keepdims=True)
    return light.reshape(PROBE_ROWS, -1, 3)


def scale_and_bias(n_v, alpha):
    """Of f0, in the albedo of height-correlated GGX."""
    v_z = np.linspace(0.01, 1, 32)[:, None]
    u, phi = (grid.ravel() for grid in np.meshgrid(centres(128), np.pi * centres(16)))
    h_z = np.sqrt((1 - u) / (1 + (alpha**2 - 1) * u))
    v_h = np.maximum(np.sqrt((1 - v_z**2) * (1 - h_z**2)) * np.cos(phi) + v_z * h_z, 0)
    l_z = np.maximum(2 * v_h * h_z - v_z, 0)
    v_root, l_root = (np.sqrt(alpha**2 + (1 - alpha**2) * cosine**2) for cosine in (v_z, l_z))
    weight = 2 * l_z * v_h / h_z / np.maximum(l_z * v_root + v_z * l_root, 1e-9)
    grazing = (1 - v_h) ** 5
    return (np.interp(n_v, v_z[:, 0], (weight * part).mean(axis=1))[:, None] for part in (1 - grazing, grazing))


def shade(material, sky, normal, ray):
    color = np.ones(3) * material["color"]
    if material["type"] == "unlit":
        return color
    alpha = material["roughness"] ** (1 if BUG == "unsquared roughness" else 2)
    n_v = -np.sum(normal * ray, axis=-1)
    scale, bias = scale_and_bias(n_v, alpha)
    reflected = look_up(prefiltered(sky, alpha), ray + 2 * n_v[:, None] * normal)
    if material["metallic"]:
        return reflected * (color * scale + bias)
    specular = 0.04 * scale + bias
    return reflected * specular + (1 - specular) * color * look_up(prefiltered(sky, 1), normal)


def for_screen(radiance):
    exposed = np.clip(radiance * 2.0**EXPOSURE_STOPS, 0, 1)
    return np.where(exposed <= 0.0031308, 12.92 * exposed, 1.055 * exposed ** (1 / 2.4) - 0.055)


def draw(file):
    scene = json.loads(file.read_text(encoding="utf-8"))
    environment, film, eye = scene["environment"], scene["film"], np.array(scene["camera"]["position"])
    if "file" in environment:
        sky = OpenImageIO.ImageBuf(str(file.parent / environment["file"])).get_pixels("float")[..., :3]
    else:
        sky = np.full((PROBE_ROWS, 2 * PROBE_ROWS, 3), environment["color"], dtype=float)
    rays = view_rays(scene["camera"], SAMPLES_A_SIDE * film["width"], SAMPLES_A_SIDE * film["height"])
    frame = np.dstack([look_up(sky, rays), np.zeros(rays.shape[:2])])
    depth = np.full(rays.shape[:2], np.inf)
    for sphere in scene["objects"]:
        offset = np.subtract(sphere.get("center", 0), eye)
        along = rays @ offset
        inside = sphere.get("radius", 1) ** 2 - offset @ offset + along**2
        distance = along - np.sqrt(np.abs(inside))
        hit = (inside > 0) & (distance < depth)
        depth[hit] = distance[hit]
        frame[hit, :3] = shade(sphere["material"], sky, unit(rays[hit] * distance[hit, None] - offset), rays[hit])
        frame[hit, 3] = sphere["material"].get("roughness", 0)
    resolved = shrink(frame, SAMPLES_A_SIDE)
    return np.dstack([for_screen(resolved[..., :3]), resolved[..., 3]])


if __name__ == "__main__":
    screenshot = OpenImageIO.ImageBuf(np.round(255 * draw(Path(sys.argv[1]))).astype(np.uint8))
    screenshot.specmod().attribute("oiio:UnassociatedAlpha", 1)
    sys.exit(0 if screenshot.write(sys.argv[2]) else screenshot.geterror())
