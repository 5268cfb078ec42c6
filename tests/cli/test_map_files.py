"""Maps that are more than their pixels: gain maps and cropped panoramas. And what a render says of an unfit map."""

import struct
import zlib

import numpy as np
import OpenImageIO

import test_inspect
from model_files import write_image
from program import ProgramTest
from test_image_files import exif, linear, small_tiff, upright, with_segment

NAMESPACES = {
    "hdrgm": "http://ns.adobe.com/hdr-gain-map/1.0/",
    "GPano": "http://ns.google.com/photos/1.0/panorama/",
    "HDRGainMap": "http://ns.apple.com/HDRGainMap/1.0/",
}
ISO = b"urn:iso:std:iso:ts:21496:-1\0" + bytes(4)
CURVE = {
    "GainMapMin": [-1, 0, 0.5],
    "GainMapMax": [6, 7, 8],
    "Gamma": [1, 2, 0.5],
    "OffsetSDR": [0.125, 0.25, 0],
    "OffsetHDR": [0.0625, 0, 0.03125],
}


def blocks(width, height, channels, seed):
    """Squares of 8 pixels, which a JPEG keeps well."""
    levels = np.random.default_rng(seed).integers(60, 200, (height // 8, width // 8, channels), np.uint8)
    return levels.repeat(8, 0).repeat(8, 1)


def xmp(kind, as_elements=False, **properties):
    """Under a prefix of its own, since only the namespace counts."""
    attributes = elements = ""
    for name, value in properties.items():
        if isinstance(value, list):
            items = "".join(f"<rdf:li>{item}</rdf:li>" for item in value)
            elements += f"<p:{name}>\n <rdf:Seq>{items}</rdf:Seq>\n</p:{name}>"
        elif as_elements:
            elements += f"<p:{name}> {value} </p:{name}>"
        else:
            attributes += f' p:{name}="{value}"'
    return (
        '<?xpacket begin="\ufeff"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description xmlns:p="{NAMESPACES[kind]}"{attributes}>{elements}</rdf:Description>'
        '</rdf:RDF></x:xmpmeta><?xpacket end="w"?>\0'
    ).encode()


def with_xmp(jpeg, packet):
    return with_segment(jpeg, 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + packet)


def iso_block(curve, headrooms=(0, 8), shares_denominator=False):
    rows = np.column_stack([np.atleast_1d(values) for values in curve.values()])
    numerators = [round(64 * value) for value in (*headrooms, *rows.flat)]
    numbers = [64, *numerators] if shares_denominator else [part for top in numerators for part in (top, 64)]
    flags = 0x40 | (0x80 if len(rows) == 3 else 0) | (8 if shares_denominator else 0)
    return ISO + struct.pack(f">B{len(numbers)}i", flags, *numbers)


def gained(base, levels, curve):
    least, most, gamma, base_offset, hdr_offset = map(np.array, curve.values())
    return np.maximum(
        (linear(base) + base_offset) * 2 ** (least + levels ** (1 / gamma) * (most - least)) - hdr_offset, 0
    )


def crop_tags(left, top, width, height, full=64, **others):
    tags = {"CroppedAreaLeft": left, "CroppedAreaTop": top, "FullPanoWidth": full, "FullPanoHeight": full // 2}
    tags |= {"CroppedAreaImageWidth": width, "CroppedAreaImageHeight": height}
    return xmp("GPano", **{f"{name}Pixels": value for name, value in tags.items()}, **others)


class MapFileTest(ProgramTest):
    def encode(self, levels, name="plain.jpg"):
        """The file, and the values that another decoder finds in it."""
        image = OpenImageIO.ImageBuf(np.ascontiguousarray(levels))
        if name.endswith("jpg"):
            image.specmod().attribute("compression", "jpeg:100")
            image.specmod().attribute("jpeg:subsampling", "4:4:4")
        self.assertTrue(image.write(str(self.folder / name)))
        file = (self.folder / name).read_bytes()
        if name.endswith("jpg"):
            # Decoders round YCbCr differently, so Adobe's mark for plain RGB takes the place of JFIF's.
            file = with_segment(file[:2] + file[20:], 0xEE, b"Adobe\0\x64" + bytes(5))
            (self.folder / name).write_bytes(file)
        return file, self.read_image(name).astype(np.float64)

    def unwrap(self, file, width=64):
        """The map texel for texel, and the messages."""
        (self.folder / "map").write_bytes(file)
        self.write_scene(
            "scene.json",
            camera={"type": "panorama", "position": [0, 0, 0], "target": [1, 0, 0]},
            film={"width": width, "height": width // 2},
            render={"integrator": "raycast"},
            environment={"file": "map"},
            objects=[],
        )
        messages = self.run_program("scene.json", "-q", "-o", "out.exr").stderr
        return self.read_image("out.exr")[..., :3], messages

    def assert_shows(self, file, expected):
        found, messages = self.unwrap(file, expected.shape[1])
        np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-4 * expected.max())
        return messages


class GainMapTest(MapFileTest):
    def setUp(self):
        super().setUp()
        self.plain, self.base = self.encode(blocks(64, 32, 3, 1))
        self.primary = with_xmp(self.plain, xmp("hdrgm", Version="1.0"))
        self.grey, self.grey_levels = self.encode(blocks(64, 32, 1, 2))
        self.color, self.color_levels = self.encode(blocks(64, 32, 3, 3))
        self.gain_map = with_xmp(self.color, xmp("hdrgm", **CURVE))

    def test_adobes_metadata_in_each_form(self):
        expected = gained(self.base, self.color_levels, CURVE)
        messages = self.assert_shows(self.primary + self.gain_map, expected)
        self.assertNotRegex(messages, "gain map|dynamic range")
        self.assert_close(self.run_json("inspect", "map")["mean"] / expected.mean((0, 1)), 1, 1e-3)
        # A preview and padding may come first, and a video last.
        self.assert_shows(self.primary + self.plain + bytes(9) + self.gain_map + b"ftyp\xff\xd8\xff", expected)
        defaults = dict(zip(CURVE, (0, 5.5, 1, 1 / 64, 1 / 64), strict=True))
        for as_elements in (False, True):
            gain_map = with_xmp(self.grey, xmp("hdrgm", as_elements, GainMapMax="+5.5"))
            self.assert_shows(self.primary + gain_map, gained(self.base, self.grey_levels, defaults))

    def test_isos_metadata_in_each_form(self):
        primary = with_segment(self.plain, 0xE2, ISO)
        for curve in (CURVE, {name: values[0] for name, values in CURVE.items()}):
            for shares in (False, True):
                gain_map = with_segment(self.color, 0xE2, iso_block(curve, shares_denominator=shares))
                self.assert_shows(primary + gain_map, gained(self.base, self.color_levels, curve))

    def test_apples_headroom_from_xmp_or_the_maker_note(self):
        share = ((self.grey_levels + 0.099) / 1.099) ** (1 / 0.45)
        gain_map = with_xmp(self.grey, xmp("HDRGainMap", True, HDRGainMapVersion=131072, HDRGainMapHeadroom=5))
        self.assert_shows(self.plain + gain_map, linear(self.base) * (1 + 4 * share))
        gain_map = with_xmp(self.grey, xmp("HDRGainMap", True, HDRGainMapVersion=65536))
        note = b"Apple iOS\0\0\1MM" + struct.pack(">H2H2I2H2I5I", 2, 33, 10, 1, 44, 48, 10, 1, 52, 0, 3, 2, 1, 1)
        primary = with_segment(self.plain, 0xE1, b"Exif\0\0" + exif(1) + note)
        self.assert_shows(primary + gain_map, linear(self.base) * (1 + 3 * share))
        self.assertIn("headroom", self.assert_shows(self.plain + gain_map, linear(self.base)))

    def test_a_smaller_gain_map_is_interpolated_and_turns_with_its_picture(self):
        plain, base = self.encode(blocks(32, 64, 3, 4))
        small, levels = self.encode(blocks(16, 16, 1, 5))
        for axis, count in enumerate((64, 32)):
            places = (np.arange(count) + 0.5) * 16 / count - 0.5
            levels = np.apply_along_axis(lambda line, at=places: np.interp(at, np.arange(16), line), axis, levels)
        for orientation in (6, 7):
            primary = with_segment(plain, 0xE1, b"Exif\0\0" + exif(orientation))
            expected = upright(gained(base, levels, CURVE), orientation)
            self.assert_shows(primary + with_xmp(small, xmp("hdrgm", **CURVE)), expected)

    def test_an_hdr_base_is_left_alone(self):
        adobe = with_xmp(self.grey, xmp("hdrgm", GainMapMax=3, BaseRenditionIsHDR="True"))
        for gain_map in (adobe, with_segment(self.grey, 0xE2, iso_block(CURVE, headrooms=(3, 0)))):
            self.assertNotIn("gain map", self.assert_shows(self.primary + gain_map, linear(self.base)))

    def test_a_damaged_gain_map_is_told_with_its_cause(self):
        for cause, gain_map in {
            "cut short: it ends": self.gain_map[:-40],
            "not well-formed": with_xmp(self.grey, xmp("hdrgm", GainMapMax=3)[:-50]),
            "GainMapMax": with_xmp(self.grey, xmp("hdrgm", GainMapMax="nan")),
            "stops": with_xmp(self.grey, xmp("hdrgm", GainMapMax=1000)),
            "gamma": with_xmp(self.grey, xmp("hdrgm", GainMapMax=3, Gamma=0)),
            "metadata is cut short": with_segment(self.grey, 0xE2, iso_block(CURVE)[:-1]),
            "divides by 0": with_segment(self.grey, 0xE2, ISO + bytes(57)),
            "no image": self.grey,
        }.items():
            messages = self.assert_shows(self.primary + gain_map, linear(self.base))
            self.assertRegex(messages, f"map: its gain map cannot be used.*{cause}")

    def test_it_counts_for_a_maps_hash_and_nowhere_else(self):
        hashes = set()
        for file in (
            self.primary,
            self.primary + self.gain_map,
            self.primary + with_xmp(self.grey, xmp("hdrgm", **CURVE)),
        ):
            self.unwrap(file)
            hashes.add(self.open_image("out.exr").spec().getattribute("ibl:mapHash"))
        self.assertEqual(len(hashes), 3)
        (self.folder / "plain.jpg").write_bytes(self.plain)
        self.run_program("compare", "map", "plain.jpg")


class CroppedPanoramaTest(MapFileTest):
    def setUp(self):
        super().setUp()
        self.plain, levels = self.encode(blocks(32, 8, 3, 1))
        self.light = linear(levels)

    def placed(self, left, top, light):
        sphere = np.zeros((32, 64, 3))
        sphere[top : top + 8, :32] = light
        return np.roll(sphere, left, 1)

    def test_it_lies_in_its_place_even_round_the_seam_or_resized(self):
        for left, top, scale in ((10, 5, 1), (0, 24, 1), (50, 0, 1), (-7, 9, 1), (41, 3, 100)):
            tags = crop_tags(*(scale * np.array([left, top, 32, 8, 64])), as_elements=scale > 1)
            messages = self.assert_shows(with_xmp(self.plain, tags), self.placed(left, top, self.light))
            self.assertNotRegex(messages, "2:1|GPano|probe")
        self.assertEqual(self.run_json("inspect", "map")["width"], 64)

    def test_png_and_tiff_have_the_tags_too(self):
        tags = crop_tags(10, 5, 32, 8)
        png, levels = self.encode(blocks(32, 8, 3, 1), "plain.png")
        chunk = b"iTXtXML:com.adobe.xmp" + bytes(5) + tags
        png = png[:-12] + struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[-12:]
        self.assert_shows(png, self.placed(10, 5, linear(levels)))
        data = tags.ljust(1000) + bytes([255] * 256)
        tiff = small_tiff(data, {256: 32, 257: 8, 273: 1008, 279: 256, 700: 8})
        tiff = tiff.replace(struct.pack("<HHI", 700, 4, 1), struct.pack("<HHI", 700, 1, 1000))
        self.assert_shows(tiff, self.placed(10, 5, 1))

    def test_tags_that_cannot_be_true_are_ignored_with_a_warning(self):
        stretched, _ = self.unwrap(self.plain)
        for cause, tags in {
            "cut or stretched": crop_tags(0, 0, 32, 24),
            "do not lie": crop_tags(0, 30, 32, 8),
            "nan": crop_tags("left", 0, 32, 8),
            "cylindrical": crop_tags(0, 0, 32, 8, ProjectionType="cylindrical"),
            "well-formed": crop_tags(0, 0, 32, 8)[:-50],
        }.items():
            self.assertRegex(self.assert_shows(with_xmp(self.plain, tags), stretched), f"GPano.*{cause}")

    def test_a_whole_panorama_is_as_it_was(self):
        plain, _ = self.encode(blocks(64, 32, 3, 1))
        results = set()
        for file in (plain, with_xmp(plain, crop_tags(0, 0, 640, 320, 640))):
            _, messages = self.unwrap(file)
            results.add((messages, self.open_image("out.exr").spec().getattribute("ibl:mapHash")))
        self.assertEqual(len(results), 1)

    def test_a_vast_sphere_is_reduced_with_its_light_kept(self):
        (self.folder / "map").write_bytes(with_xmp(self.plain, crop_tags(1000, 250_000, 32, 8, 1_000_000)))
        report = self.run_json("inspect", "map")
        self.assertEqual((report["width"], report["height"]), (8192, 4096))
        self.assert_close(np.multiply(report["mean"], 5e11) / self.light.sum((0, 1)), 1, 1e-3)


class MapWarningTest(ProgramTest):
    def messages(self, texels):
        write_image(self.folder / "map.exr", texels)
        return self.run_program("scene.json", "--environment", "map.exr", "-q", "-o", "out.exr").stderr

    def test_a_render_and_a_bake_say_once_what_inspect_says(self):
        sky = test_inspect.sky()
        in_disc = np.hypot(*(np.mgrid[:256, :512] - np.reshape([127.5, 255.5], (2, 1, 1))))[..., None] < 128
        for words, texels in {
            "clipped sun": np.minimum(sky, 50),
            "low dynamic range": np.minimum(sky / 2, 1),
            "visible seam": sky * np.linspace(1, 1.3, 512)[:, None],
            "black": 0 * sky,
            "stretched": sky[:200],
            "it looks like a round probe": sky * in_disc,
            "not 2:1 and looks like a round probe": np.where(in_disc, sky, 0.2)[:, 128:384],
        }.items():
            messages = self.messages(texels)
            self.assertEqual(messages.count(words), 1, messages)
            self.assertEqual(messages, self.run_program("inspect", "map.exr").stderr)
        self.assertEqual(self.run_program("bake", "map.exr", "-o", "baked", "--size", "8", "-q").stderr, messages)

    def test_maps_that_may_be_meant_so_are_rendered_in_silence(self):
        overcast = test_inspect.sky(peak=0)
        lamp = np.maximum(test_inspect.directions(64)[..., [0, 0, 0]], 0) ** 8 * 50
        for texels in (test_inspect.sky(), overcast, lamp, np.full((1, 1, 3), 0.5)):
            self.assertEqual(self.messages(texels), "")
