"""The path tracer's filters, alpha, projections and exposure against closed forms."""

import numpy as np

from closed_forms import compass_map, texel_directions, unit
from model_files import write_image
from program import ProgramTest

BLACKMAN_HARRIS = (0.35875, -0.48829, 0.14128, -0.01168)


def box_below(offset):
    """The share of a filter's weight that lies before an offset, in pixels from its centre."""
    return np.clip(offset + 0.5, 0, 1)


def blackman_harris_below(offset):
    x = np.clip(offset / 3 + 0.5, 0, 1)
    waves = (a * np.sin(2 * np.pi * k * x) / (2 * np.pi * k) for k, a in enumerate(BLACKMAN_HARRIS[1:], start=1))
    return x + sum(waves) / BLACKMAN_HARRIS[0]


class FilmTest(ProgramTest):
    def test_an_edge_is_blurred_by_the_filter_and_alpha_is_the_coverage(self):
        # A pixel is half a unit wide, so the card covers all before column 4.6 and below row 2.2.
        (self.folder / "card.obj").write_text("v -9 -9 0\nv 0.3 -9 0\nv 0.3 0.4 0\nv -9 0.4 0\nf 1 2 3 4\n")
        columns, rows = np.meshgrid(np.arange(8) + 0.5, np.arange(6) + 0.5)
        for name, below in ("box", box_below), ("blackman_harris", blackman_harris_below):
            with self.subTest(name):
                self.write_scene(
                    "scene.json",
                    camera={"type": "orthographic", "view_height": 3},
                    film={"width": 8, "height": 6, "filter": name},
                    render={"samples": 4096},
                    environment={"color": 1, "visible": False},
                    objects=[{"type": "mesh", "file": "card.obj", "material": {"color": 0.25}}],
                )
                covered = (below(4.6 - columns) * (1 - below(2.2 - rows)))[..., None]
                self.assert_close(self.render(), covered * [0.25, 0.25, 0.25, 1], 3e-3)
                over_the_sky = self.render("--set", "environment.visible=true")
                self.assert_close(over_the_sky, 1 - covered * [0.75, 0.75, 0.75, 0], 3e-3)

    def directions_seen(self, width, height, **camera):
        write_image(self.folder / "map.exr", compass_map())
        film = {"width": width, "height": height, "filter": "box"}
        self.write_scene(
            "scene.json", camera=camera, film=film, render={"samples": 256}, environment={"file": "map.exr"}, objects=[]
        )
        return self.render()[..., :3] - 1

    def test_a_perspective_pixel_looks_through_its_place_on_the_film(self):
        position, target, up = np.array([[1, 2, 3], [-1, 1, 0], [0.3, 1, 0]])
        forward = unit(target - position)
        right = unit(np.cross(forward, up))
        pixel = 2 * np.tan(np.radians(50 / 2)) / 32
        x, y = (pixel * steps[..., None] for steps in np.meshgrid(np.arange(48) - 23.5, 15.5 - np.arange(32)))
        seen = self.directions_seen(48, 32, position=list(position), target=list(target), up=list(up), fov=50)
        self.assert_close(seen, unit(forward + x * right + y * np.cross(right, forward)), 1e-3)

    def test_a_panorama_has_its_target_in_the_middle(self):
        x, y, z = np.moveaxis(texel_directions(128, 64)[0], -1, 0)
        seen = self.directions_seen(128, 64, type="panorama", position=[0, 0, 0], target=[0, 0, -1])
        # The map holds no direction beyond the centres of its first and last rows.
        self.assert_close(seen[1:-1], np.stack([z, y, -x], axis=-1)[1:-1], 1e-3)

    def test_each_stop_of_exposure_doubles_the_light_before_the_srgb_curve(self):
        sky = np.array([0.002, 0.05, 0.4])
        self.write_scene("scene.json", environment={"color": list(sky)}, objects=[])
        for stops in -2, 0, 1.5:
            linear = np.minimum(sky * 2**stops, 1)
            encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
            png = self.render("--set", f"film.exposure={stops}", "--tonemap", "clip", output="out.png")
            self.assert_close(png[..., :3], encoded, 0.51 / 255)
