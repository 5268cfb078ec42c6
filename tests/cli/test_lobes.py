"""The extensions of pbr, read from a model, against the formulas of docs/materials.md."""

import numpy as np

from closed_forms import PlaneTest, albedo, compass_map, sun_map, towards, unit
from model_files import write_gltf, write_image

COLOR = np.array([0.9, 0.6, 0.3])
UP = np.array([0.0, 1.0, 0.0])
TEXTURE = {"index": 0}


def material(color=0, metallic=0, roughness=0, **extensions):
    base = {"baseColorFactor": [*(np.ones(3) * color), 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    named = {f"KHR_materials_{name}": keys for name, keys in extensions.items()}
    return {"pbrMetallicRoughness": base, "extensions": named, "doubleSided": True}


# They lie beside the card under test, so that all tests share one build of the kernels.
BYSTANDERS = [
    material(unlit={}),
    material(
        pbrSpecularGlossiness={"specularGlossinessTexture": TEXTURE},
        sheen={"sheenColorFactor": [1, 1, 1]},
        anisotropy={"anisotropyStrength": 1},
        iridescence={"iridescenceFactor": 1},
        diffuse_transmission={"diffuseTransmissionFactor": 1},
        clearcoat={"clearcoatFactor": 1, "clearcoatNormalTexture": TEXTURE},
    ),
]


def linear(byte):
    return ((np.divide(byte, 255) + 0.055) / 1.055) ** 2.4


def on_card(texel):
    """The direction that a normal map's texel stands for."""
    x, y, z = np.divide(texel, 127.5) - 1
    return unit(np.array([x, z, -y]))


def mirrored(view, normal):
    return 2 * (view @ normal) * normal - view


def charlie(view, light, roughness):
    alpha = roughness**2
    smooth, rough = [25.3245, 3.32435, 0.16801, -1.27393, -4.85967], [21.5473, 3.82987, 0.19823, -1.9776, -4.32054]
    a, b, c, d, e = np.add(rough, np.subtract(smooth, rough) * (1 - alpha) ** 2)

    def fit(x):
        return a / (1 + b * x**c) + d * x + e

    def masking(x):
        return np.exp(np.where(x < 0.5, fit(x), 2 * fit(0.5) - fit(1 - x)))

    distribution = (2 + 1 / alpha) * (1 - unit(view + light)[..., 1] ** 2) ** (0.5 / alpha) / (2 * np.pi)
    return distribution / (4 * view[1] * light[..., 1] * (1 + masking(view[1]) + masking(light[..., 1])))


def stretched_ggx(view, light, grain, alphas):
    """D G / (4 μv μl), with `alphas` along the grain and across it."""
    axes, scales = np.array([grain, np.cross(UP, grain), UP]), np.array([*alphas, 1])
    distribution = 1 / (np.pi * np.prod(alphas) * np.sum((axes @ unit(view + light) / scales) ** 2) ** 2)
    lambdas = sum((np.linalg.norm(axes @ way * scales) / way[1] - 1) / 2 for way in (view, light))
    return distribution / (4 * view[1] * light[1] * (1 + lambdas))


def airy_color(film, base, thickness):
    """Head on, wavelength by wavelength, through the fit of the eye's curves by Wyman, Sloan and Shirley (2013)."""
    waves = np.arange(380.0, 780.0)

    def bump(middle, left, right):
        return np.exp(-0.5 * ((waves - middle) / np.where(waves < middle, left, right)) ** 2)

    eye = np.array(
        [
            1.056 * bump(599.8, 37.9, 31.0) + 0.362 * bump(442.0, 16.0, 26.7) - 0.065 * bump(501.1, 20.4, 26.2),
            0.821 * bump(568.8, 46.9, 40.5) + 0.286 * bump(530.9, 16.3, 31.1),
            1.217 * bump(437.0, 11.8, 36.0) + 0.681 * bump(459.0, 26.0, 13.8),
        ]
    )
    to_rgb = np.array([[3.2405, -1.5371, -0.4985], [-0.9693, 1.8760, 0.0416], [0.0556, -0.2040, 1.0572]])
    top, below = (1 - film) / (1 + film), (film - base) / (film + base) * np.exp(4j * np.pi * film * thickness / waves)
    spectrum = np.abs((top + below) / (1 + top * below)) ** 2
    # The extension keeps the mean over all phases grey, and takes the fringes to RGB with no white balance.
    mean = 1 - (1 - top**2) * (1 - abs(below[0]) ** 2) / (1 - abs(top * below[0]) ** 2)
    return mean + to_rgb @ eye @ (spectrum - mean) / eye[1].sum()


class LobesTest(PlaneTest):
    def setUp(self):
        super().setUp()
        self.use_map(np.ones((8, 16, 3)))

    def shine(self, row):
        texels, sun = sun_map(0, row, 1)
        self.use_map(texels)
        return sun

    def seen(self, surface, view, texel=(255, 255, 255, 255), **render):
        """What a level card sends towards `view`. Its tangent is +X, and its texture is one texel."""
        write_image(self.folder / "texel.png", np.array([[texel]], np.uint8))
        level = [-np.sqrt(0.5), 0, 0, np.sqrt(0.5)]
        nodes = [{"mesh": index, "translation": [2 * index, 0, 0], "rotation": level} for index in range(3)]
        write_gltf(self.folder / "card.gltf", [surface, *BYSTANDERS], ["texel.png"], nodes=nodes)
        self.write_scene(
            "scene.json",
            camera={"type": "orthographic", "position": list(view), "up": [0, 0, -1], "view_height": 0.01},
            film={"width": 8, "height": 8},
            render={"samples": 1024, "caustics": "paths"} | render,
            environment={"file": "map.exr"},
            objects=[{"type": "mesh", "file": "card.gltf"}],
        )
        return self.render("--lanes", "1")[..., :3].mean(axis=(0, 1), dtype=float)

    def test_specular_scales_the_reflection_and_the_base_loses_its_brightest_channel(self):
        keys = {"specularColorFactor": list(8 * COLOR), "specularTexture": TEXTURE}
        f0 = np.minimum(8 * COLOR * (1.5 / 3.5) ** 2, 1)
        for view in UP, towards(75):
            reflected = 0.4 * (f0 + (1 - f0) * (1 - view[1]) ** 5)
            seen = self.seen(material(0.5, ior={"ior": 2.5}, specular=keys), view, (9, 9, 9, 102))
            self.assert_close(seen, reflected + 0.5 * (1 - reflected.max()), 3e-3)

    def test_an_ior_of_0_reflects_the_specular_colour(self):
        seen = self.seen(material(ior={"ior": 0}, specular={"specularColorFactor": list(COLOR)}), UP)
        self.assert_close(seen, COLOR, 2e-3)

    def test_sheen_is_charlie_over_what_it_leaves_of_the_base(self):
        sun = self.shine(90)
        keys = {"sheenColorFactor": list(COLOR), "sheenRoughnessFactor": 1, "sheenRoughnessTexture": TEXTURE}
        for view in towards(30), towards(70, 150), towards(80, 60):
            left = 1 - COLOR.max() * albedo(lambda light, view=view: charlie(view, light, 0.6))
            seen = self.seen(material(0.5, sheen=keys, specular={"specularFactor": 0}), view, (9, 9, 9, 153))
            self.assert_within(seen, (COLOR * charlie(view, sun, 0.6) + left * 0.5 / np.pi) * sun[1], 0.01)

    def test_anisotropy_follows_its_texture_and_then_its_rotation(self):
        sun, texel = self.shine(40), (238, 191, 204, 255)
        angle = np.arctan2(texel[1] - 127.5, texel[0] - 127.5) + 0.4
        grain = np.array([np.cos(angle), 0, -np.sin(angle)])
        keys = {"anisotropyStrength": 0.75, "anisotropyRotation": 0.4 + 4 * np.pi, "anisotropyTexture": TEXTURE}
        for view in towards(30, 40), towards(30, -40), towards(50):
            seen = self.seen(material(1, 1, 0.4, anisotropy=keys), view, texel, multiscatter=False)
            self.assert_within(seen, stretched_ggx(view, sun, grain, (0.16 + 0.84 * 0.6**2, 0.16)) * sun[1], 0.015)

    def test_a_film_has_the_colours_of_airys_sum_at_the_thickness_that_its_texture_gives(self):
        keys = {"iridescenceFactor": 1, "iridescenceThicknessMaximum": 355, "iridescenceThicknessTexture": TEXTURE}
        for film, base, green in (1.8, 1.3, 40), (1.8, 1.3, 160), (1.4, 2.2, 100):
            with self.subTest(film=film, green=green):
                surface = material(ior={"ior": base}, iridescence=keys | {"iridescenceIor": film})
                self.assert_close(self.seen(surface, UP, (0, green, 0, 0)), airy_color(film, base, 100 + green), 0.01)

    def test_diffuse_transmission_moves_a_share_of_the_diffuse_light_to_the_far_side(self):
        sun = self.shine(60)
        keys = {"diffuseTransmissionFactor": 0.7, "diffuseTransmissionColorFactor": list(COLOR)}
        leaf = material(0.5, specular={"specularFactor": 0}, diffuse_transmission=keys)
        self.assert_within(self.seen(leaf, towards(20)), 0.3 * 0.5 * sun[1] / np.pi, 0.01)
        self.assert_within(self.seen(leaf, towards(160)), 0.7 * COLOR * sun[1] / np.pi, 0.01)

    def test_the_coat_and_the_base_each_follow_their_own_normal_map(self):
        self.use_map(compass_map())
        texel, view = (160, 110, 240), towards(20, 70)
        coated = material(0.1, 1, clearcoat={"clearcoatFactor": 1}) | {"normalTexture": TEXTURE}
        rippled = material(0.1, 1, clearcoat={"clearcoatFactor": 1, "clearcoatNormalTexture": TEXTURE})
        for surface, coat, base in (coated, UP, on_card(texel)), (rippled, on_card(texel), UP):
            for side in 1, -1:
                expected = 0.04 * (1 + side * mirrored(view, coat)) + 0.096 * (1 + side * mirrored(view, base))
                self.assert_close(self.seen(surface, side * view, texel), expected, 2e-3)

    def test_unlit_shows_its_colour_and_no_more(self):
        surface = material(COLOR, unlit={}) | {"emissiveFactor": [1, 1, 1]}
        surface["pbrMetallicRoughness"]["baseColorTexture"] = TEXTURE
        self.assert_close(self.seen(surface, towards(50), (200, 100, 50)), COLOR * linear([200, 100, 50]), 1e-3)

    def test_specular_glossiness_over_black_is_a_metal_of_the_specular_colour(self):
        sun, view = self.shine(40), towards(35, 20)
        keys = {"diffuseFactor": [0, 0, 0, 1], "glossinessFactor": 0.75, "specularGlossinessTexture": TEXTURE}
        seen = self.seen(material(1, pbrSpecularGlossiness=keys), view, (200, 100, 50, 204), multiscatter=False)
        lobe = stretched_ggx(view, sun, np.array([1, 0, 0]), (0.16, 0.16))
        self.assert_within(seen, linear([200, 100, 50]) * lobe * sun[1], 0.01)
