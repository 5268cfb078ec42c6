"""Volumes that scatter, and subsurface scattering, against Chandrasekhar's half-space and other closed forms."""

import numpy as np

from closed_forms import PlaneTest, fresnel, sun_map, texel_directions, towards
from model_files import write_gltf, write_image
from program import ProgramTest
from solids import CUBE

COLOR = np.array([0.66, 0.51, 0.13])
WAX = {"type": "pbr", "color": list(COLOR), "specular": 0, "subsurface": 1, "subsurface_radius": 0.005}
NODES, WEIGHTS = (values / 2 for values in np.polynomial.legendre.leggauss(64))
COSINES = NODES + 0.5
HEAD_ON = {"camera": {"type": "orthographic", "view_height": 0.2}, "film": {"width": 16, "height": 16}}


def medium(free_path, color=COLOR, **keys):
    attenuation = {"attenuation_color": float(np.exp(-1)), "attenuation_distance": free_path}
    return {"type": "glass", "ior": 1, "scatter_color": np.broadcast_to(color, 3).tolist()} | attenuation | keys


def single_albedo(color):
    return 1 - (4.09712 + 4.20863 * color - np.sqrt(9.59217 + 41.6808 * color + 17.7126 * color**2)) ** 2


def chandrasekhar(albedo, cosine):
    """His H for isotropic scattering."""

    def at(places, values):
        return 1 / (
            np.sqrt(1 - albedo) + albedo / 2 * (WEIGHTS * COSINES * values / np.add.outer(places, COSINES)).sum(-1)
        )

    values = np.ones(64)
    for _ in range(200):
        values = at(COSINES, values)
    return at(cosine, values)


class HalfSpaceTest(PlaneTest):
    def test_a_fog_under_a_sun_has_chandrasekhars_radiance(self):
        texels, to_sun = sun_map(100, 60, irradiance=np.pi)
        self.use_map(texels)
        view = towards(30, 40)
        expected = [
            a / 4 * to_sun[1] / (to_sun[1] + view[1]) * chandrasekhar(a, to_sun[1]) * chandrasekhar(a, view[1])
            for a in single_albedo(COLOR)
        ]
        for estimator in "auto", "paths":
            self.assert_within(self.radiance(medium(0.1), view, caustics=estimator), expected, 0.015)

    def test_subsurface_returns_its_colour_of_a_sun(self):
        texels, to_sun = sun_map(100, 60, irradiance=np.pi)
        self.use_map(texels)
        for material in WAX, WAX | {"subsurface": 0.5, "subsurface_radius": [0.01, 0.004, 0.002]}:
            self.assert_close(self.radiance(material, towards(50)), COLOR * to_sun[1], 0.012)

    def test_single_scattering_under_glass_finds_a_sun_and_a_punctual_light(self):
        ior, color = 1.5, 0.004
        texels, to_sun = sun_map(100, 60, irradiance=1000)
        self.use_map(texels)
        inner = np.sqrt(1 - (1 - to_sun[1] ** 2) / ior**2)
        passed = (1 - fresnel(to_sun[1], ior)) * (1 - fresnel(1.0, ior)) / ior**2
        expected = 1000 * to_sun[1] * passed * single_albedo(color) / (4 * np.pi * (inner + 1))
        self.radiance(medium(1e-4, color, ior=ior), towards(0.1), samples=1)
        light = f'lights=[{{"type": "directional", "intensity": 1000, "direction": {(-to_sun).tolist()}}}]'
        for options in (), ("--set", light, "--set", "environment.color=0"):
            seen = self.render("--size", "256x256", "--samples", "128", *options)[..., :3].mean(dtype=float)
            # Light that scatters twice adds about two per cent.
            self.assert_within(seen, 1.02 * expected, 0.02)

    def test_the_blur_under_glass_keeps_a_suns_light(self):
        nearness = texel_directions(128, 64)[0] @ towards(50)
        self.use_map(np.full(3, 25) * np.exp(50 * (nearness[..., None] - 1)))
        for anisotropy, tolerance in (0, 0.01), (0.7, 0.04):
            self.radiance(medium(1e-4, ior=1.4, scatter_anisotropy=anisotropy), towards(30, 100), samples=1)
            options = "--size", "128x128", "--samples", "64", "--set"
            auto, paths = (
                self.render(*options, f"render.caustics={name}")[..., :3].mean(axis=(0, 1), dtype=float)
                for name in ("auto", "paths")
            )
            self.assert_within(auto, paths, tolerance)


class BodyTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "cube.obj").write_text(CUBE)

    def mean_of(self, objects, *options, samples=256, **sections):
        self.write_scene("scene.json", objects=objects, render={"samples": samples}, **HEAD_ON | sections)
        return self.render(*options)[..., :3].mean(axis=(0, 1), dtype=float)

    def test_open_crossed_and_inverted_meshes_keep_their_colour(self):
        lines = CUBE.splitlines()
        shifted = [f"v {x} {y} {z}" for x in (-0.4, 0.6) for y in (-0.6, 0.4) for z in (-0.503, 0.497)]
        behind = ["f " + " ".join(str(int(i) + 8) for i in line.split()[1:]) for line in lines[8:]]
        meshes = {
            "one face": [*lines[:8], lines[-1]],
            "inside out": lines[:8] + ["f " + " ".join(line.split()[:0:-1]) for line in lines[8:]],
            "through itself": lines + shifted + behind,
        }
        for name, text in meshes.items():
            with self.subTest(name):
                (self.folder / "m.obj").write_text("\n".join(text))
                self.assert_close(self.mean_of([{"type": "mesh", "file": "m.obj", "material": WAX}]), COLOR, 0.012)

    def test_a_walk_that_is_stopped_among_many_inner_faces_keeps_its_light(self):
        white = WAX | {"color": 1, "subsurface_radius": 10}
        shells = [{"type": "sphere", "radius": 1 - k / 100, "material": white} for k in range(70)]
        self.assert_close(self.mean_of(shells, samples=16), [1, 1, 1], 0.02)

    def test_steps_are_no_bounces_and_a_texture_gives_the_colour(self):
        write_image(self.folder / "color.exr", np.full((2, 2, 3), COLOR))
        ball = {"type": "sphere", "material": WAX | {"color": "color.exr"}}
        inner = {"type": "sphere", "radius": 0.995, "material": {"color": 0}}
        self.assert_close(self.mean_of([ball, inner], "--set", "render.max_bounces=1"), COLOR, 0.012)

    def test_the_radius_goes_by_the_objects_size(self):
        def through(scale, material):
            ball = {"type": "sphere", "radius": scale, "material": material}
            camera = {"type": "orthographic", "view_height": 2.2 * scale, "position": [0, 0, 5 * scale]}
            return self.mean_of([ball], camera=camera, samples=16)

        plain = {key: value for key, value in WAX.items() if key != "subsurface_radius"}
        self.assert_close(through(64, plain), through(1, plain | {"subsurface_radius": 0.02}), 0.002)
        self.assert_close(through(64, "honey"), through(1, "honey"), 0.002)
        given = {"preset": "honey", "attenuation_color": 0.5, "attenuation_distance": 1, "ior": 1}
        self.assert_close(self.mean_of([{"type": "sphere", "material": given}]), 0.25, 0.002)

    def test_nested_white_volumes_round_the_camera_vanish_in_a_furnace(self):
        fog = {"type": "sphere", "radius": 6, "material": medium(4, 1, scatter_anisotropy=0.6)}
        milk = {"type": "mesh", "file": "cube.obj", "material": medium(0.1, 1, ior=1.33)}
        glass = {"type": "sphere", "center": [0, 0, 2], "radius": 0.5, "material": {"type": "glass"}}
        self.assert_close(self.mean_of([fog, milk, glass]), 1, 0.015)
        ranked = [one | {"material": one["material"] | {"priority": i + 1}} for i, one in enumerate([fog, milk, glass])]
        self.assert_close(self.mean_of(ranked), 1, 0.015)

    def test_a_thin_fog_glows_round_a_point_light_as_single_scattering_says(self):
        extinction, gap = 0.002, 0.5
        fog = {"type": "sphere", "radius": 6, "material": medium(1 / extinction, 1)}
        way = np.linspace(-6, 5, 20001)
        distance = np.hypot(way, gap)
        expected = np.trapz(
            1000 * extinction / (4 * np.pi) * np.exp(-extinction * (5 - way + distance)) / distance**2, way
        )
        light = {"type": "point", "position": [gap, 0, 0], "intensity": 1000}
        camera = {"type": "orthographic", "view_height": 0.01}
        mean = self.mean_of([fog], lights=[light], environment={"color": 0}, camera=camera)
        self.assert_close(mean / expected, 1, 0.02)
        self.assertLess(self.read_image("out.exr")[..., 1].std() / expected, 0.15)

    def test_a_fog_casts_the_shadow_of_beers_law_on_a_catcher(self):
        fog = {"type": "mesh", "file": "cube.obj", "material": medium(1, 1e-4), "transform": {"translate": [0, 9, 0]}}
        floor = {"type": "plane", "material": {"type": "shadow_catcher"}}
        self.mean_of(
            [fog, floor],
            camera={"type": "orthographic", "position": [0, 3, 3], "view_height": 0.2},
            environment={"color": 0, "visible": False},
            lights=[{"type": "directional", "direction": [0, -1, 0]}],
        )
        self.assert_close(self.read_image("out.exr")[..., 3].mean(), 1 - np.exp(-1), 0.005)

    def test_light_groups_add_up_and_the_albedo_is_the_bodys(self):
        panels = [{"name": "key", "direction": [20, 30], "size": 5, "intensity": 200}]
        for material in WAX, medium(0.01, ior=1.5):
            self.mean_of(
                [{"type": "sphere", "material": material}],
                "--layers",
                "lights,albedo",
                samples=16,
                environment={"color": 1, "panels": panels},
            )
            names = self.open_image("out.exr").spec().channelnames
            channels = dict(zip(names, self.read_image("out.exr").mean(axis=(0, 1)), strict=True))
            self.assert_close(channels["light.key.G"] + channels["light.map.G"], channels["G"], 1e-4)
            self.assertGreater(channels["light.key.G"], 0.02)
            self.assert_close([channels[f"albedo.{name}"] for name in "RGB"], COLOR, 1e-4)

    def test_walks_give_the_same_bits_however_the_work_is_cut(self):
        things = [
            {"type": "sphere", "center": [x, 0, 0], "radius": 0.5, "material": material}
            for x, material in [(-1, "wax"), (0, "milk_glass"), (1, medium(0.2))]
        ]
        self.write_scene("scene.json", objects=things, environment={"preset": "sunny"}, ground="floor")
        whole = self.render()
        np.testing.assert_array_equal(self.render(env={"POCL_MAX_PTHREAD_COUNT": "1"}), whole)
        np.testing.assert_array_equal(self.render("--region", "5,3,13,7"), whole[3:10, 5:18])

    def test_gltf_scatters_under_both_names(self):
        volume = {"thicknessFactor": 1, "attenuationColor": [0.3] * 3, "attenuationDistance": 0.002}
        clear = {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 1}}
        drafts = {
            "KHR_materials_scatter": {"scatterStrengthFactor": 0.8, "multiscatterColorFactor": list(COLOR / 0.8)},
            "KHR_materials_volume_scatter": {"multiscatterColor": list(COLOR)},
        }
        expected = [1 - np.sqrt(1 - a) * chandrasekhar(a, 1.0) for a in single_albedo(COLOR)]
        for name, keys in drafts.items():
            surface = {"metallicFactor": 0, "roughnessFactor": 0}
            extensions = clear | {"KHR_materials_volume": volume, name: keys}
            write_gltf(self.folder / "m.gltf", [{"pbrMetallicRoughness": surface, "extensions": extensions}])
            self.assert_close(self.mean_of([{"type": "mesh", "file": "m.gltf"}]), expected, 0.02)

    def test_a_scatter_colour_with_no_extinction_is_warned_of(self):
        self.write_scene("scene.json", objects=[{"type": "sphere", "material": {"type": "glass", "scatter_color": 1}}])
        self.assertIn("attenuation_distance", self.run_program("scene.json").stderr)
