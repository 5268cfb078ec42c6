"""Each type of material against the formulas of docs/materials.md. tests/analytic has their furnaces."""

import numpy as np

from closed_forms import PlaneTest, albedo, compass_map, fresnel, ggx, schlick_lobe, sun_map, towards, unit

COLOR = [0.9, 0.6, 0.3]
MIRRORED = np.array([-1, 1, -1])


class SmoothTest(PlaneTest):
    def setUp(self):
        super().setUp()
        self.use_map(compass_map())

    def test_a_mirror_reflects_its_colour_at_every_angle(self):
        for angle in 10, 45, 85:
            view = towards(angle, 30)
            seen = self.radiance({"type": "mirror", "color": COLOR}, view)
            self.assert_close(seen, COLOR * (1 + view * MIRRORED), 1e-3)

    def test_glass_splits_light_as_fresnel_and_snell_say_and_tints_what_crosses(self):
        # The last two are from inside, and the very last is reflected totally.
        for ior, angle in (1.5, 10), (1.5, 60), (1.5, 80), (2.4, 45), (1.5, 150), (1.5, 120):
            with self.subTest(ior=ior, angle=angle):
                view = towards(angle, 30)
                ratio = ior if view[1] > 0 else 1 / ior
                bent = -view / ratio
                bent[1] = -np.sign(view[1]) * np.sqrt(max(0, 1 - bent[0] ** 2 - bent[2] ** 2))
                reflected = fresnel(abs(view[1]), ratio)
                expected = reflected * (1 + view * MIRRORED) + (1 - reflected) * np.multiply(COLOR, 1 + bent)
                self.assert_close(self.radiance({"type": "glass", "ior": ior, "color": COLOR}, view), expected, 3e-3)

    def test_emission_adds_to_what_is_reflected_on_both_sides(self):
        for side in 1, -1:
            seen = self.radiance({"color": COLOR, "emission": [1, 2, 3]}, side * towards(40))
            self.assert_close(seen, np.multiply(COLOR, [1, 1 + side * 2 / 3, 1]) + np.array([1, 2, 3]), 3e-3)


class SunlitTest(PlaneTest):
    """Under a sun of unit irradiance, a surface shows f μl."""

    def shine(self, row):
        texels, self.sun = sun_map(0, row, 1)
        self.use_map(texels)

    def check(self, material, bsdf, **render):
        """Looks at the highlight, beside it and at a grazing angle. `bsdf(view)` is f towards the sun."""
        for view in towards(35), towards(15, 40), towards(70, -20):
            with self.subTest(view=view):
                self.assert_within(self.radiance(material, view, **render), bsdf(view) * abs(self.sun[1]), 0.01)

    def specular(self, view, roughness, f0):
        """The lobe towards the sun and its albedo S, with the light of further scatterings given back."""
        gain = 1 + f0 * (1 / albedo(lambda light: schlick_lobe(view, light, roughness, 1)) - 1)
        reflected = albedo(lambda light: schlick_lobe(view, light, roughness, f0))
        return gain * schlick_lobe(view, self.sun, roughness, f0), gain * reflected

    def metal(self, view, roughness):
        return np.array([self.specular(view, roughness, f0)[0] for f0 in COLOR])

    def dielectric(self, view, roughness, ior):
        lobe, reflected = self.specular(view, roughness, ((ior - 1) / (ior + 1)) ** 2)
        return lobe + (1 - reflected) * np.divide(COLOR, np.pi)

    def setUp(self):
        super().setUp()
        self.shine(row=50)

    def test_diffuse(self):
        self.check({"type": "diffuse", "color": COLOR}, lambda _: np.divide(COLOR, np.pi))

    def test_metal(self):
        material = {"type": "pbr", "color": COLOR, "metallic": 1, "roughness": 0.7}
        self.check(material, lambda view: self.metal(view, 0.7))
        self.check(material, lambda view: schlick_lobe(view, self.sun, 0.7, np.array(COLOR)), multiscatter=False)

    def test_plastic(self):
        material = {"type": "pbr", "color": COLOR, "roughness": 0.3, "ior": 1.8}
        self.check(material, lambda view: self.dielectric(view, 0.3, 1.8))

    def test_a_coat_over_a_mixture(self):
        def bsdf(view):
            coat, reflected = self.specular(view, 0.3, 0.04)
            base = 0.25 * self.metal(view, 0.5) + 0.75 * self.dielectric(view, 0.5, 1.5)
            return 0.8 * coat + (1 - 0.8 * reflected) * base

        self.check(
            {"type": "pbr", "color": COLOR, "metallic": 0.25, "clearcoat": 0.8, "clearcoat_roughness": 0.3}, bsdf
        )

    def test_rough_glass_reflects(self):
        def bsdf(view):
            facet = unit(view + self.sun)
            return fresnel(facet @ view, 1.5) * ggx(view, self.sun, facet, 0.5) / (4 * view[1] * self.sun[1])

        self.check({"type": "glass", "color": COLOR, "roughness": 0.5}, bsdf, multiscatter=False)

    def test_rough_glass_refracts(self):
        def bsdf(view):
            facet = -unit(view + 1.5 * self.sun)
            near, far = facet @ view, facet @ self.sun
            spread = 1.5**2 * abs(near * far / (view[1] * self.sun[1])) / (near + 1.5 * far) ** 2
            return np.multiply(COLOR, (1 - fresnel(near, 1.5)) * ggx(view, self.sun, facet, 0.7) * spread)

        self.shine(row=215)
        self.check({"type": "glass", "color": COLOR, "roughness": 0.7}, bsdf, multiscatter=False)


class CatcherTest(PlaneTest):
    def test_its_alpha_is_the_share_of_light_that_a_ball_hides(self):
        self.write_scene(
            "scene.json",
            camera={"position": [0, 1, 4], "fov": 0.2},
            render={"samples": 256},
            environment={"color": 1, "visible": False},
            objects=[
                {"type": "plane", "material": {"type": "shadow_catcher"}},
                {"type": "sphere", "center": [0, 2, 0], "radius": 1},
            ],
        )
        self.assert_close(self.render().mean(axis=(0, 1)), [0, 0, 0, (1 / 2) ** 2], 3e-3)
