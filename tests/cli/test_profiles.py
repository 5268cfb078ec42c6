"""Colour profiles, and what texels mean. The right values come from the published curves and matrices."""

import itertools

import numpy as np

import color_files as files
from color_files import FROM_ADOBE, FROM_P3, FROM_REC2020, chrm, chunk, cicp, gama, iccp, linear, png, tiff
from model_files import ACESCG, pattern, write_gltf, write_image
from program import ProgramTest

RGB = pattern(9, 7, 3, 0) / 255
P3_PROFILE = files.matrix_profile(files.P3_COLORANTS)
SRGB_PROFILE = files.matrix_profile(files.SRGB_COLORANTS)
SRGB_CHUNK = chunk(b"sRGB", b"\0")
COLOR = np.array([110, 190, 90]) / 255
FLAT = np.tile(COLOR, (8, 8, 1))
P3_COLOR = linear(COLOR) @ FROM_P3
LEVEL = 0.004  # half a level of sRGB, at most, in linear light
CARD_OBJ = "mtllib card.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
CARD_OBJ += "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n"
CARD_PLY = """ply
format ascii 1.0
comment TextureFile a.png
element vertex 4
property float x
property float y
property float z
property float s
property float t
element face 1
property list uchar int vertex_indices
end_header
-1 -1 0 0 0
1 -1 0 1 0
1 1 0 1 1
-1 1 0 0 1
4 0 1 2 3
"""


class FilesTest(ProgramTest):
    def put(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def encoded(self, name, values):
        write_image(self.folder / name, np.round(values * 255).astype(np.uint8))
        return (self.folder / name).read_bytes()


class ImageProfileTest(FilesTest):
    def assert_reads_as(self, content, expected, tolerance=6e-4, warning=None):
        write_image(self.folder / "right.exr", expected * np.ones(max(expected.shape[2], 3)))
        said = self.run_program("compare", self.put("a", content), "right.exr", "--fail", str(tolerance)).stderr
        self.assertRegex(said, f"a: its colour profile.*{warning}" if warning else "^$")

    def test_png_chunks_in_their_order(self):
        in_p3 = linear(RGB) @ FROM_P3
        cases = {
            "gamma": (gama(1), RGB),
            "gamma 1.8": (gama(1 / 1.8), RGB**1.8),
            "primaries": (chrm(files.P3), in_p3),
            "both": (gama(0.45455) + chrm(files.P3), RGB**2.2 @ FROM_P3),
            "sRGB before gamma": (gama(1) + chrm(files.P3) + SRGB_CHUNK, linear(RGB)),
            "profile before sRGB": (SRGB_CHUNK + gama(1) + iccp(P3_PROFILE), in_p3),
            "sRGB's profile before gamma": (gama(1) + iccp(SRGB_PROFILE), linear(RGB)),
            "cICP before profile": (chunk(b"prVt", b"x") + iccp(P3_PROFILE) + cicp(9, 8), RGB @ FROM_REC2020),
            "sRGB's cICP before profile": (iccp(P3_PROFILE) + cicp(1, 13), linear(RGB)),
            "profile of gamma 2.2": (
                iccp(files.matrix_profile(files.SRGB_COLORANTS, files.power_curve(2.2))),
                RGB**2.2,
            ),
        }
        for (name, (chunks, expected)), bits in itertools.product(cases.items(), (8, 16)):
            with self.subTest(name, bits=bits):
                self.assert_reads_as(png(RGB, chunks, bits), expected)

    def test_every_bit_of_16_counts(self):
        fine = (30000 + pattern(9, 7, 3, 0).astype(int)) / 65535
        self.assert_reads_as(png(fine, gama(1), 16), fine, 1e-6)

    def test_video_encodings(self):
        self.assert_reads_as(png(RGB, cicp(1, 8, 0)), np.clip((RGB * 255 - 16) / 219, 0, 1))
        # PQ's signals for 100, 203 and 1000 cd/m², and HLG's for a twelfth of its peak, white and the peak.
        pq = np.array([[[0.508078], [0.580689], [0.751827]]])
        self.assert_reads_as(png(pq, cicp(9, 16), 16), np.array([[[100], [203], [1000]]]) / 203, 2e-3)
        hlg = np.array([[[0.5], [0.75], [1]]])
        self.assert_reads_as(png(hlg, cicp(9, 18), 16), np.array([[[1 / 12], [0.264963], [1]]]) / 0.264963)

    def test_grey_alpha_and_grids(self):
        grey = RGB[..., :1]
        profile = files.icc({b"kTRC": files.power_curve(1.8)}, b"GRAY")
        for content in png(grey, iccp(profile)), png(grey, iccp(profile), 16), tiff(grey, "<u2", profile):
            self.assert_reads_as(content, grey**1.8)
        self.assert_reads_as(png(RGB, iccp(profile)), linear(RGB), warning="grey")
        with_alpha = np.dstack([RGB, grey[::-1]])
        for content in png(with_alpha, iccp(P3_PROFILE)), tiff(with_alpha, "u1", P3_PROFILE):
            self.assert_reads_as(content, np.dstack([linear(RGB) @ FROM_P3 * grey[::-1], grey[::-1]]))
        self.assert_reads_as(png(RGB, iccp(files.grid_profile(lambda rgb: rgb[:, ::-1]))), RGB[..., ::-1])

    def test_floats_take_only_a_profiles_primaries(self):
        self.assert_reads_as(tiff(RGB, "<f4", P3_PROFILE), RGB @ FROM_P3)
        self.assert_reads_as(tiff(RGB, "<f4", SRGB_PROFILE), RGB, 1e-7)

    def test_jpeg(self):
        plain = self.encoded("a.jpg", FLAT)
        parts = files.profile_segments(P3_PROFILE, 3)
        adobe = files.exif_segment(0xFFFF, b"R03")
        for segments, expected in (
            (parts[::-1], linear(FLAT) @ FROM_P3),
            ([adobe, *parts], linear(FLAT) @ FROM_P3),
            ([adobe], FLAT ** (563 / 256) @ FROM_ADOBE),
            ([files.exif_segment(1, b"R98")], linear(FLAT)),
            ([files.exif_segment(0xFFFF, b"R98")], linear(FLAT)),
        ):
            self.assert_reads_as(files.jpeg_with(plain, *segments), expected, 0.012)
        self.assert_reads_as(files.jpeg_with(plain, *parts[:2]), linear(FLAT), 0.012, "damaged")

    def test_srgb_however_it_is_said_changes_no_bit(self):
        self.put("plain.png", png(RGB, bits=16))
        coarse = files.matrix_profile(files.SRGB_COLORANTS, files.table_curve(linear(np.linspace(0, 1, 42))))
        for chunks in iccp(SRGB_PROFILE), iccp(coarse), gama(0.45455), gama(0.45455) + chrm(files.SRGB), cicp(1, 13):
            self.run_program("compare", self.put("a.png", png(RGB, chunks, 16)), "plain.png", "--fail", "0")

    def test_damaged_profiles_give_way_to_the_next_tag(self):
        zeros = files.matrix_profile([(0, 0, 0)] * 3)
        for damaged in iccp(P3_PROFILE[:200]), iccp(b"x" * 300), iccp(zeros), chunk(b"iCCP", b"name\0\0junk"):
            self.assert_reads_as(png(RGB, damaged + gama(1)), RGB, warning="damaged")
        self.assert_reads_as(png(RGB, cicp(2, 2) + gama(1)), RGB, warning="not known")

    def test_a_colour_chunk_counts_only_if_it_is_whole_and_before_the_pixels(self):
        def spoilt(whole):
            return whole[:-1] + bytes([whole[-1] ^ 1])

        self.assert_reads_as(png(RGB, spoilt(chrm(files.P3)) + gama(1)), RGB)
        self.assert_reads_as(png(RGB, spoilt(iccp(P3_PROFILE))), linear(RGB), warning="damaged")
        self.assert_reads_as(png(RGB)[:-12] + gama(1) + cicp(9, 8) + chunk(b"IEND", b""), linear(RGB))

    def test_ignore_profiles(self):
        self.put("plain.png", png(RGB))
        self.put("p3.png", png(RGB, iccp(P3_PROFILE)))
        self.put("plain.tif", tiff(RGB, "<f4"))
        self.put("p3.tif", tiff(RGB, "<f4", P3_PROFILE))
        for pair in ("p3.png", "plain.png"), ("plain.png", "p3.png"), ("p3.tif", "plain.tif"):
            self.run_program("compare", *pair, status=1)
            self.run_program("compare", *pair, "--ignore-profiles")


class TexelTest(FilesTest):
    def card(self, material=None, file="card.obj", mtl="Kd 1 1 1", layer=None, sky=1):
        """The 8 x 8 pixels that a card fills, under an even sky that is not seen; or one of their layers."""
        self.put("card.obj", CARD_OBJ)
        self.put("card.mtl", f"newmtl a\n{mtl}\n")
        self.write_scene(
            "scene.json",
            camera={"type": "orthographic", "position": [0, 0, 4], "target": [0, 0, 0], "view_height": 2},
            film={"width": 8, "height": 8, "filter": "box"},
            environment={"color": sky, "visible": False},
            objects=[{"type": "mesh", "file": file} | ({"material": material} if material else {})],
        )
        pixels = self.render("--layers", "albedo,normal")
        names = self.open_image("out.exr").spec().channelnames
        return pixels[..., [i for i, name in enumerate(names) if name.rpartition(".")[0] == (layer or "")]]

    def color_of(self, color, **keys):
        return self.card({"color": color} | keys, layer="albedo")

    def test_colours_follow_profiles(self):
        self.put("a.png", png(FLAT, iccp(P3_PROFILE)))
        self.put("deep.png", png(FLAT, iccp(P3_PROFILE), 16))
        self.put("a.tif", tiff(FLAT, "u1", P3_PROFILE))
        self.put("floats.tif", tiff(linear(FLAT), "<f4", P3_PROFILE))
        self.put("a.jpg", files.jpeg_with(self.encoded("a.jpg", FLAT), *files.profile_segments(P3_PROFILE, 2)))
        self.put("a.webp", files.webp_with(self.encoded("a.webp", FLAT), 8, 8, P3_PROFILE))
        for name in "a.png", "deep.png", "a.tif", "floats.tif", "a.jpg", "a.webp":
            with self.subTest(name):
                tolerance = 0.02 if name in ("a.jpg", "a.webp") else LEVEL
                self.assert_close(self.color_of(name), P3_COLOR, tolerance)
                self.assert_close(self.card(mtl=f"map_Kd {name}", layer="albedo"), P3_COLOR, tolerance)
        self.assert_close(self.card(file=self.put("card.ply", CARD_PLY), layer="albedo"), P3_COLOR, LEVEL)
        (self.folder / "set").mkdir()
        self.put("set/wood_color.png", png(FLAT, iccp(P3_PROFILE)))
        self.assert_close(self.card({"textures": "set"}, layer="albedo"), P3_COLOR, LEVEL)

    def test_data_and_given_spaces_do_not(self):
        self.put("a.png", png(FLAT, iccp(P3_PROFILE)))
        self.assert_close(self.color_of({"file": "a.png", "color_space": "srgb"}), linear(COLOR), 1e-5)
        self.assert_close(self.color_of({"file": "a.png", "color_space": "linear"}), COLOR, 1e-5)
        self.assert_close(self.card(mtl="map_Kd -colorspace sRGB a.png", layer="albedo"), linear(COLOR), 1e-5)
        unlit = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}}
        write_gltf(self.folder / "card.gltf", [unlit], ["a.png"])
        self.assert_close(self.card(file="card.gltf")[..., :3], linear(COLOR), 1e-5)
        # Red is 110 as it is stored, and 81 in sRGB. One file serves as both.
        masked = self.card(
            {"color": "a.png", "alpha": "a.png", "alpha_mode": "mask", "alpha_cutoff": 0.42}, layer="albedo"
        )
        self.assert_close(masked, P3_COLOR, LEVEL)
        write_image(self.folder / "normals.exr", np.tile([0.8, 0.5, 0.9], (2, 2, 1)), ACESCG)
        self.assert_close(self.card({"normal": "normals.exr"}, layer="normal"), [0.6, 0, 0.8], 1e-4)

    def test_maps_and_backplates(self):
        self.put("a.png", png(FLAT[:4], iccp(P3_PROFILE)))
        self.write_scene("scene.json", environment={"file": "a.png"})
        self.assert_close(self.render()[12, 20, :3], P3_COLOR, 6e-4)
        self.assert_close(linear(self.render("--backplate", "a.png", output="out.png")[12, 20]), P3_COLOR, LEVEL)
        self.assertEqual(self.open_image("out.exr").spec()["colorInteropID"], "lin_rec709_scene")

    def test_a_clear_texels_colour_does_not_show(self):
        texels = np.array([[[*COLOR, 1], [1, 0, 1, 0]]])
        self.put("a.png", png(texels))
        self.put("p3.png", png(texels, iccp(P3_PROFILE)))
        write_image(self.folder / "a.exr", np.array([[[*linear(COLOR) / 2, 0.5], [0, 0, 0, 0]]]))
        for name, mode in itertools.product(("a.png", "p3.png", "a.exr"), ("mask", "blend")):
            with self.subTest(name, mode=mode):
                alpha = {"alpha": {"file": name, "channel": "a"}, "alpha_mode": mode, "alpha_cutoff": 0.2}
                pixels = self.card({"type": "unlit", "color": name} | alpha)
                self.assertTrue(0.2 < pixels[..., 3].mean() < 0.95)
                right = P3_COLOR if name == "p3.png" else linear(COLOR)
                self.assert_close(pixels[..., :3], pixels[..., 3:] * right, LEVEL)
        pixels = self.card(mtl="map_Kd a.png\nKe 1 1 1\nmap_Ke a.png\nmap_d a.png", sky=0)
        self.assert_close(pixels[..., :3], pixels[..., 3:] * linear(COLOR), LEVEL)
        self.assert_close(self.color_of("a.png").mean((0, 1)), (linear(COLOR) + np.array([1, 0, 1])) / 2, 0.01)

    def test_a_mask_of_its_own_hides_a_colour_too(self):
        self.put("a.png", png(np.array([[COLOR, [1, 0, 1]]])))
        self.put("mask.png", png(np.array([[[1.0, 1, 1], [0, 0, 0]]])))
        pixels = self.card({"type": "unlit", "color": "a.png", "alpha": "mask.png"})
        self.assertTrue(0.2 < pixels[..., 3].mean() < 0.95)
        self.assert_close(pixels[..., :3], pixels[..., 3:] * linear(COLOR), LEVEL)

    def test_colours_blend_by_their_alpha(self):
        self.put("a.png", png(np.array([[[1, 0, 0, 1], [0, 1, 0, 0.2], [0, 0, 1, 0]]])))
        self.card({"type": "unlit", "color": "a.png", "alpha": {"file": "a.png", "channel": "a"}})
        self.assert_close(self.render("--samples", "256").mean((0, 1))[:4], [1 / 3, 0.2 / 3, 0, 0.4], 0.01)

    def test_alpha_does_not_darken_a_tiffs_colour(self):
        for form, colors, kind in itertools.product(("<u2", "<f2", "<f4"), (1, 3), (1, 2)):
            with self.subTest(form=form, colors=colors, kind=kind):
                color = FLAT[..., :colors]
                values = np.dstack([color / 4 if kind == 1 else color, np.full((8, 8), 0.25)])
                name = self.put("a.tif", tiff(values, form, alpha_kind=kind))
                self.assert_close(self.color_of({"file": name, "color_space": "linear"}), color, 1e-3)

    def test_normals_without_z(self):
        x, y = np.array([170, 100]) / 255
        right = [2 * x - 1, 2 * y - 1, np.sqrt(1 - (2 * x - 1) ** 2 - (2 * y - 1) ** 2)]

        def flat(*texel):
            return np.tile(texel, (8, 8, 1))

        self.put("a.png", png(flat(x, y, 0)))
        self.put("deep.png", png(flat(x, y, 0), bits=16))
        self.put("signed.png", png(flat(x, y, 128 / 255)))
        self.put("pair.png", png(flat(x, y)))
        self.put("pair.tif", tiff(flat(x, y), "<f4", alpha_kind=0))
        self.encoded("a.jpg", flat(x, y, 0))
        write_image(self.folder / "pair.exr", flat(x, y))
        for name in "a.png", "deep.png", "signed.png", "pair.png", "pair.tif", "a.jpg", "pair.exr":
            with self.subTest(name):
                self.assert_close(self.card({"normal": name}, layer="normal"), right, 0.02 if "jpg" in name else LEVEL)
        for mtl in "norm a.png", "norm pair.png", "map_Bump a.png":
            self.assert_close(self.card(mtl=mtl, layer="normal"), right, LEVEL)
        for mtl in "map_Bump pair.png", "map_Kd a.png\nbump a.png":
            self.assert_close(self.card(mtl=mtl, layer="normal"), [0, 0, 1], 1e-4)
        (self.folder / "set").mkdir()
        self.put("set/wall_nor_dx.png", png(flat(x, 1 - y, 0)))
        self.assert_close(self.card({"textures": "set"}, layer="normal"), right, LEVEL)
        write_gltf(self.folder / "card.gltf", [{"normalTexture": {"index": 0}}], ["a.png"])
        self.assert_close(self.card(file="card.gltf", layer="normal"), right, LEVEL)
        self.put("whole.png", png(flat(0.65, 0.5, 0.8), bits=16))
        self.assert_close(self.card({"normal": "whole.png"}, layer="normal"), [0.2**0.5, 0, 0.8**0.5], 1e-3)
