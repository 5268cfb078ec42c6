"""The layers for data sets, against closed forms."""

import numpy as np

from program import BALL, BALL_COLOR, SKY, ProgramTest

LOBES = "diffuse", "specular", "emission"
CLOSE = {"type": "orthographic", "view_height": 0.2}
CATCHER = {"type": "plane", "point": [0, -1, 0], "material": {"type": "shadow_catcher"}}
ABOVE = {"position": [0, 3, 5], "fov": 45}


def ball(**material):
    return {"type": "sphere", "material": material}


class DataLayersTest(ProgramTest):
    def layers(self, *names, options=()):
        self.render("--layers", ",".join(names), *options)
        return [self.read_layer("out.exr", name) for name in names]

    def test_roughness_and_metallic(self):
        cases = [({"type": "pbr", "roughness": 0.3, "metallic": 0.7}, (0.3, 0.7)), ({"type": "mirror"}, (0, 1))]
        for material, expected in (
            *cases,
            ({"type": "diffuse"}, (1, 0)),
            ({"type": "glass", "roughness": 0.2}, (0.2, 0)),
        ):
            with self.subTest(material):
                self.write_scene("scene.json", camera=CLOSE, objects=[ball(**material)])
                self.assert_close(np.dstack(self.layers("roughness", "metallic")), expected, 1e-5)

    def test_positions_lie_on_the_ball_with_any_lens(self):
        lens = [[30, 0, 9], [0, 24, 10], [0, 0, 1]]
        for camera in ABOVE, {"type": "panorama", "position": [0, 0, 1.5]}, {"intrinsics": lens}:
            with self.subTest(camera):
                self.write_scene("scene.json", camera=camera, objects=[ball()])
                points, ids = self.layers("position", "id")
                self.assert_close(np.linalg.norm(points, axis=2), ids, 1e-5)
        rows, columns = np.nonzero(ids)
        seen = (points[ids > 0] - [0, 0, 5]) * [1, -1, -1] @ np.transpose(lens)
        self.assert_close(seen[:, :2] / seen[:, 2:], np.c_[columns, rows] + 0.5, 1e-3)

    def test_the_mask_counts_glass_and_alpha_but_no_catcher(self):
        for material, share in ({"type": "glass"}, 1), ({"type": "shadow_catcher"}, 0), ({"alpha": 0.5}, 0.75):
            with self.subTest(material):
                self.write_scene("scene.json", camera=CLOSE, objects=[ball(**material)])
                self.assert_close(self.layers("mask")[0].mean(), share, 0.02)

    def test_the_shadow_is_what_alpha_has_beyond_the_mask(self):
        for kind in "diffuse", "glass":
            with self.subTest(kind):
                self.write_scene(
                    "scene.json", camera=ABOVE, objects=[ball(type=kind, color=0.5), CATCHER], render={"samples": 64}
                )
                (shown,) = self.layers("shadow")
                shadow, mask, alpha = (
                    *self.layers("shadow", "mask", options=("--set", "environment.visible=false")),
                    self.read_layer("out.exr", "A"),
                )
                self.assertGreater(shadow.mean(), 0.002)
                self.assert_close(shadow[mask == 0], alpha[mask == 0], 1e-3)
                self.assert_close(shadow.mean(), shown.mean(), 1e-3)

    def test_each_kind_of_light_is_in_its_layer(self):
        diffuse, specular, emission = self.layers(*LOBES)
        self.assert_close([diffuse[BALL], emission[BALL], emission[SKY]], [BALL_COLOR, [0] * 3, [1] * 3], 1e-2)
        self.assert_close(specular, 0)
        self.write_scene("scene.json", camera=CLOSE, objects=[ball(type="mirror", color=0.5, emission=2)])
        self.assert_close(np.mean(self.layers(*LOBES), axis=(1, 2, 3)), [0, 0.5, 2], 1e-5)

    def test_the_specular_layer_of_a_plastic_is_the_picture_of_a_black_one(self):
        sections = {"camera": CLOSE, "environment": {"preset": "sunny"}, "render": {"samples": 256}}
        self.write_scene("scene.json", objects=[ball(type="pbr", color=0)], **sections)
        black = self.render()[..., :3].mean()
        self.write_scene("scene.json", objects=[ball(type="pbr", color=0.8)], **sections)
        self.assert_close(self.layers("specular")[0].mean() / black, 1, 0.02)

    def test_a_caustic_on_a_floor_is_diffuse_and_the_layers_add_up(self):
        floor = CATCHER | {"material": {"type": "diffuse"}}
        self.write_scene(
            "scene.json", camera=ABOVE, environment={"preset": "sunny"}, objects=[ball(type="glass"), floor]
        )
        plain = self.render()
        self.render("--layers", "diffuse,specular,emission,lights,id")
        diffuse, specular, emission, ids = (self.read_layer("out.exr", name) for name in (*LOBES, "id"))
        self.assert_close(self.read_image("out.exr")[..., :4], plain, 0)
        self.assert_close(diffuse + specular + emission, plain[..., :3], 1e-4)
        self.assertLess(np.median(specular[ids == 2]), 1e-6)
        self.assertLess(np.median(diffuse[ids == 1]), 1e-6)

    def test_parts_merge_and_a_checkpoint_resumes_with_them(self):
        self.write_scene("scene.json", camera=ABOVE, objects=[ball(type="pbr"), CATCHER])
        layers = "--layers", "diffuse,shadow"
        whole = self.render(*layers)
        for part in "0:4", "4:16":
            self.render(*layers, "--sample-range", part, output=f"{part[0]}.exr")
        self.run_program("merge", "0.exr", "4.exr", "-o", "merged.exr")
        self.assert_close(self.read_image("merged.exr"), whole, 1e-5)
        self.render(*layers, "--samples", "8", "--checkpoint", "kept")
        self.assert_close(self.render(*layers, "--checkpoint", "kept"), whole, 1e-5)
