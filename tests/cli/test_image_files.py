"""Images as other programs save them. OpenImageIO writes each, and `compare` holds it to an EXR of the right values."""

import itertools
import struct
import zlib
from typing import Any

import numpy as np
import OpenImageIO
from numpy.typing import NDArray

from model_files import ACESCG, pattern, write_gltf, write_image
from program import ProgramTest

Pixels = NDArray[Any]

XYZ = (1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3)
# To linear Rec. 709, as IEC 61966-2-1, ITU-R BT.2407 and the ACES configurations publish them.
MATRICES = {
    "lin_rec709_scene": np.eye(3),
    "lin_ap0_scene": [[2.52169, -1.13413, -0.38756], [-0.27648, 1.37272, -0.09624], [-0.01538, -0.15298, 1.16835]],
    "lin_ap1_scene": [[1.70505, -0.62179, -0.08326], [-0.13026, 1.14080, -0.01055], [-0.02400, -0.12897, 1.15297]],
    "lin_p3d65_scene": [[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]],
    "lin_rec2020_scene": [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    "lin_adobergb_scene": [[1.39836, -0.39836, 0], [0, 1, 0], [0, -0.04293, 1.04293]],
    "lin_ciexyzd65_scene": [[3.24097, -1.53738, -0.49861], [-0.96924, 1.87597, 0.04156], [0.05563, -0.20398, 1.05697]],
}
LEVELS = pattern(37, 21, 4, 0) / 255
RGB = LEVELS[..., :3]


def linear(levels: Pixels) -> Pixels:
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def upright(pixels: Pixels, orientation: int) -> Pixels:
    """By the table of TIFF 6.0. OpenImageIO 2.4's `reorient` takes 5 for 7."""
    first_row = ("top", "top", "bottom", "bottom", "left", "right", "right", "left")[orientation - 1]
    first_column = ("left", "right", "right", "left", "top", "top", "bottom", "bottom")[orientation - 1]
    turned = pixels if first_row in ("top", "bottom") else pixels.swapaxes(0, 1)
    sides = (first_row, first_column)
    return turned[:: -1 if "bottom" in sides else 1, :: -1 if "right" in sides else 1]


def exif(orientation: int, order: str = "<") -> bytes:
    return (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIHHHIHHI", 42, 8, 1, 274, 3, 1, orientation, 0, 0)


def with_segment(jpeg: bytes, marker: int, content: bytes) -> bytes:
    return jpeg[:2] + struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content + jpeg[2:]


def with_exif(png: bytes, content: bytes) -> bytes:
    """A PNG may have only one such chunk, and OpenImageIO 2.5 writes its own after the header."""
    if png[37:41] == b"eXIf":
        png = png[:33] + png[45 + int.from_bytes(png[33:37], "big") :]
    chunk = b"eXIf" + content
    return png[:33] + struct.pack(">I", len(content)) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:]


def small_tiff(data: bytes, tags: dict[int, int]) -> bytes:
    """One strip of 2 x 1 grey bytes, unless `tags` say otherwise."""
    tags = {256: 2, 257: 1, 258: 8, 259: 1, 262: 1, 273: 8, 277: 1, 279: len(data)} | tags
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in sorted(tags.items()))
    return b"II*\0" + struct.pack("<I", 8 + len(data)) + data + struct.pack("<H", len(tags)) + entries + bytes(4)


class ImageFileTest(ProgramTest):
    def save(self, name: str, pixels: Pixels, form: str = "float", **settings: Any) -> bytes:
        """`settings` are `tile`, `channels` and attributes."""
        spec = OpenImageIO.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], form)
        spec.tile_width = spec.tile_height = settings.pop("tile", 0)
        spec.channelnames = settings.pop("channels", ("Y", "A") if pixels.shape[2] == 2 else spec.channelnames)
        spec.alpha_channel = spec.channelindex("A")
        if "chromaticities" in settings:
            spec.attribute("chromaticities", "float[8]", settings.pop("chromaticities"))
        for key, value in settings.items():
            spec.attribute(key, value)
        path = str(self.folder / name)
        output = OpenImageIO.ImageOutput.create(path)
        self.assertTrue(output.open(path, spec) and output.write_image(np.ascontiguousarray(pixels)), output.geterror())
        output.close()
        return (self.folder / name).read_bytes()

    def assert_reads_as(self, name: str, expected: Pixels, tolerance: float = 1e-5) -> str:
        """Returns the warnings."""
        write_image(self.folder / "right.exr", expected)
        return self.run_program("compare", name, "right.exr", "--fail", str(tolerance)).stderr

    def test_tiff_of_each_depth_and_layout(self) -> None:
        layouts: list[dict[str, Any]] = [
            {"compression": "none", "tiff:RowsPerStrip": 4},
            {"compression": "zip", "tile": 16},
            {"compression": "lzw", "planarconfig": "separate", "tiff:RowsPerStrip": 8},
            {"compression": "packbits", "planarconfig": "separate", "tile": 16, "tiff:bigtiff": 1},
        ]
        for form, layout in itertools.product(("half", "float", "double", "uint8", "uint16", "uint32"), layouts):
            with self.subTest(form=form, layout=layout):
                is_float = "int" not in form
                stored = np.round(RGB * 255) - 8 if is_float else RGB
                self.save("a.tif", stored, form, **layout, **{"tiff:half": 1})
                self.assertEqual(self.assert_reads_as("a.tif", stored if is_float else linear(RGB)), "")

    def test_tiff_in_grey_and_with_alpha(self) -> None:
        alpha = 0.5 + LEVELS[..., 3:] / 2
        for form, colors, straight in itertools.product(("float", "uint16"), (1, 3), (0, 1)):
            with self.subTest(form=form, colors=colors, straight=straight):
                color = RGB[..., :colors]
                stored = np.dstack([color if straight else color * alpha, alpha])
                self.save("a.tif", stored, form, **{"oiio:UnassociatedAlpha": straight})
                right = (color if form == "float" else linear(color)) * alpha * np.ones(3)
                self.assert_reads_as("a.tif", np.dstack([right, alpha]), 1e-4)

    def test_rarer_kinds_of_tiff(self) -> None:
        for data, tags, levels in (
            (b"\x33\xff", {}, [0.2, 1]),
            (b"\x33\xff", {262: 0}, [0.8, 0]),  # 0 is white
            (b"\x3f\0", {258: 4}, [0.2, 1]),
            (b"\x3f\0", {258: 4, 274: 2}, [1, 0.2]),
            (b"\x80\0", {258: 1}, [1, 0]),
        ):
            with self.subTest(tags=tags):
                (self.folder / "a.tif").write_bytes(small_tiff(data, tags))
                self.assert_reads_as("a.tif", linear(np.array(levels))[None, :, None] * np.ones(3))
        flat = np.ones((16, 32, 3)) * [0.8, 0.4, 0.2]
        self.save("a.tif", flat, "uint8", compression="jpeg")
        self.assert_reads_as("a.tif", linear(flat), 0.02)

    def test_bad_tiff_is_refused(self) -> None:
        whole = self.save("a.tif", RGB, compression="zip")
        for file, cause in (
            (whole[: len(whole) // 2], "cut short"),
            (whole[:8] + bytes(200) + whole[208:], "damaged"),
            (small_tiff(b"ab", {256: 20000, 257: 20000}), "cut short"),
            (small_tiff(b"ab", {256: 100000}), "limits"),
            (small_tiff(b"ab", {339: 2}), "signed"),
            (small_tiff(b"ab", {259: 12345}), "compression"),
            (small_tiff(b"ab", {254: 1}), "raw file"),
            (small_tiff(b"abcdef", {258: 24, 339: 3}), "not read"),
        ):
            with self.subTest(cause=cause):
                (self.folder / "a.tif").write_bytes(file)
                self.assertRegex(self.run_program("compare", "a.tif", "a.tif", status=2).stderr, rf"a\.tif: .*{cause}")

    def test_every_orientation(self) -> None:
        jpeg = self.save("a.jpg", RGB, "uint8", **{"jpeg:subsampling": "4:4:4"})
        decoded = linear(self.read_image("a.jpg"))
        png = self.save("a.png", RGB, "uint8")
        for orientation in range(1, 9):
            with self.subTest(orientation=orientation):
                self.save("a.tif", LEVELS, Orientation=orientation)
                self.assert_reads_as("a.tif", upright(LEVELS, orientation))
                (self.folder / "a.png").write_bytes(with_exif(png, exif(orientation)))
                self.assert_reads_as("a.png", upright(linear(RGB), orientation))
                (self.folder / "a.jpg").write_bytes(with_segment(jpeg, 0xE1, b"Exif\0\0" + exif(orientation, ">")))
                self.assert_reads_as("a.jpg", upright(decoded, orientation), 0.03)
        for damaged in (exif(0), exif(9), exif(6)[:12], b""):
            (self.folder / "a.png").write_bytes(with_exif(png, damaged))
            self.assert_reads_as("a.png", linear(RGB))

    def test_color_interop_ids(self) -> None:
        for name, matrix in (MATRICES | {"ocio:lin_p3d65_display": MATRICES["lin_p3d65_scene"]}).items():
            with self.subTest(name=name):
                self.save("a.exr", RGB, colorInteropID=name)
                self.assertEqual(self.assert_reads_as("a.exr", RGB @ np.transpose(matrix), 3e-4), "")
        for name in ("srgb_rec709_scene", "lin_other_scene", "unknown"):
            self.save("a.exr", RGB, colorInteropID=name)
            self.assertIn(f'colorInteropID "{name}"', self.assert_reads_as("a.exr", RGB))
        self.save("a.exr", RGB, colorInteropID="data", chromaticities=ACESCG)
        self.assertEqual(self.assert_reads_as("a.exr", RGB), "")
        self.save("a.exr", RGB, colorInteropID="lin_rec709_scene", chromaticities=ACESCG)
        self.assertIn("disagree", self.assert_reads_as("a.exr", RGB))
        self.save("a.exr", RGB, colorInteropID="lin_ap1_scene", chromaticities=ACESCG)
        self.assertEqual(self.assert_reads_as("a.exr", RGB @ np.transpose(MATRICES["lin_ap1_scene"]), 3e-4), "")

    def test_xyz_is_not_adapted(self) -> None:
        for channels in ("RGB", "XYZ"):
            self.save("a.exr", RGB, chromaticities=XYZ, channels=tuple(channels))
            self.assert_reads_as("a.exr", RGB @ np.transpose(MATRICES["lin_ciexyzd65_scene"]), 3e-4)

    def test_gain_map_without_metadata_is_told_where_it_is_light(self) -> None:
        plain = self.save("a.jpg", RGB[:16, :32], "uint8")
        adobe = with_segment(plain, 0xE1, b"http://ns.adobe.com/xap/1.0/\0http://ns.adobe.com/hdr-gain-map/1.0/")
        iso = with_segment(plain, 0xE2, b"urn:iso:std:iso:ts:21496:-1\0\0\0\0\0")
        apple = with_segment(plain, 0xE1, b"http://ns.adobe.com/xap/1.0/\0http://ns.apple.com/HDRGainMap/1.0/")
        # An editor may drop the gain map and keep its name, and a second image may be a preview.
        for file, has_one in ((adobe, False), (plain + plain, False), (adobe + plain, True), (iso + iso, True)):
            (self.folder / "a.jpg").write_bytes(file)
            self.assertEqual("gain map" in self.run_program("inspect", "a.jpg").stderr, has_one)
        (self.folder / "a.jpg").write_bytes(plain + apple)
        self.assertNotIn("gain map", self.run_program("scene.json", "--backplate", "a.jpg", "-o", "out.png").stderr)
        self.write_scene("scene.json", environment={"file": "a.jpg"})
        self.assertIn("a.jpg: its gain map", self.run_program("scene.json", "-o", "out.exr").stderr)

    def card_shows(self, image: str, by_model: bool) -> Pixels:
        """The middles of the four quarters of a card that glows with the image."""
        write_gltf(self.folder / "card.gltf", [{"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]}], [image])
        own = {} if by_model else {"material": {"color": 0, "emission": image}}
        self.write_scene(
            "scene.json",
            camera={"type": "orthographic", "position": [0, 0, 4], "target": [0, 0, 0], "view_height": 2},
            film={"width": 6, "height": 6, "filter": "box"},
            environment={"color": 0},
            objects=[{"type": "mesh", "file": "card.gltf"} | own],
        )
        return self.render()[1::3, 1::3, :3]

    def test_textures(self) -> None:
        quarters = RGB[:2, :2]
        texels = quarters.repeat(4, 0).repeat(6, 1)
        for form, by_model in (("uint8", False), ("uint16", False), ("float", False), ("float", True)):
            with self.subTest(form=form, by_model=by_model):
                self.save("a.tif", texels, form)
                self.assert_close(
                    self.card_shows("a.tif", by_model), quarters if form == "float" else linear(quarters), 1e-4
                )
        (self.folder / "a.png").write_bytes(with_exif(self.save("a.png", texels, "uint8"), exif(6)))
        self.assert_close(self.card_shows("a.png", by_model=False), upright(linear(quarters), 6), 1e-4)
        self.assert_close(self.card_shows("a.png", by_model=True), linear(quarters), 1e-4)

        webp = self.save("a.webp", texels, "uint8")
        decoded = linear(self.read_image("a.webp"))
        plain = self.card_shows("a.webp", by_model=False)
        self.assert_close(plain, decoded[2::4, 3::6], 0.1)
        header = b"VP8X" + struct.pack("<II", 10, 8) + (11).to_bytes(3, "little") + (7).to_bytes(3, "little")
        chunks = b"WEBP" + header + webp[12:] + b"EXIF" + struct.pack("<I", len(exif(3))) + exif(3)
        (self.folder / "a.webp").write_bytes(b"RIFF" + struct.pack("<I", len(chunks)) + chunks)
        self.assert_close(self.card_shows("a.webp", by_model=False), upright(plain, 3), 0.02)
