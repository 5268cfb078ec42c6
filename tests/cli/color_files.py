"""Writes ICC profiles, and files that carry them, from their specifications."""

import itertools
import struct
import zlib

import numpy as np

D65 = (0.3127, 0.329)
SRGB = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
P3 = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
# XYZ of red, green and blue under D50, as the published profiles have them.
SRGB_COLORANTS = ((0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.7141))
P3_COLORANTS = ((0.51512, 0.2412, -0.00105), (0.29198, 0.69225, 0.04189), (0.1571, 0.06657, 0.78407))
D50 = (0.9642, 1, 0.8249)
# To linear Rec. 709.
FROM_P3 = np.transpose([[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]])
FROM_ADOBE = np.transpose([[1.39836, -0.39836, 0], [0, 1, 0], [0, -0.04293, 1.04293]])
FROM_REC2020 = np.transpose([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


def linear(levels):
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def fixed(*values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


SRGB_CURVE = b"para" + struct.pack(">IHH", 0, 3, 0) + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)


def power_curve(gamma):
    return b"para" + bytes(8) + fixed(gamma)


def table_curve(values):
    return b"curv" + struct.pack(">II", 0, len(values)) + np.round(values * 65535).astype(">u2").tobytes()


def icc(tags, space=b"RGB "):
    tags = {b"wtpt": b"XYZ " + bytes(4) + fixed(*D50)} | tags
    table, data = struct.pack(">I", len(tags)), b""
    for name, tag in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(data), len(tag))
        data += tag + bytes(-len(tag) % 4)
    header = struct.pack(">III", 128 + len(table) + len(data), 0, 4 << 24) + b"mntr" + space + b"XYZ "
    return ((header.ljust(36, b"\0") + b"acsp").ljust(68, b"\0") + fixed(*D50)).ljust(128, b"\0") + table + data


def matrix_profile(colorants, curve=SRGB_CURVE):
    axes = {
        name + b"XYZ": b"XYZ " + bytes(4) + fixed(*xyz) for name, xyz in zip((b"r", b"g", b"b"), colorants, strict=True)
    }
    return icc(axes | dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), curve))


def grid_profile(light_of):
    """Interpolates between the linear Rec. 709 that `light_of` gives the corners of the cube."""
    corners = light_of(np.array(list(itertools.product((0, 1), repeat=3)))) @ SRGB_COLORANTS
    line = struct.pack(">HH", 0, 65535) * 3
    head = b"mft2" + bytes([0, 0, 0, 0, 3, 3, 2, 0]) + fixed(*np.eye(3).flat) + struct.pack(">HH", 2, 2)
    return icc({b"A2B0": head + line + np.round(corners * 32768).astype(">u2").tobytes() + line})


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def iccp(profile):
    return chunk(b"iCCP", b"name\0\0" + zlib.compress(profile))


def gama(exponent):
    return chunk(b"gAMA", struct.pack(">I", round(exponent * 1e5)))


def chrm(primaries):
    return chunk(b"cHRM", struct.pack(">8I", *(round(value * 1e5) for value in D65 + primaries)))


def cicp(primaries, transfer, is_full_range=1):
    return chunk(b"cICP", bytes([primaries, transfer, 0, is_full_range]))


def png(values, chunks=b"", bits=8):
    """`values` are from 0 to 1, in 1 to 4 channels."""
    height, width, channels = values.shape
    levels = np.round(values * (2**bits - 1)).astype(f">u{bits // 8}")
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, (0, 4, 2, 6)[channels - 1], 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in levels)))
    return b"\x89PNG\r\n\x1a\n" + header + chunks + pixels + chunk(b"IEND", b"")


def tiff(values, form, profile=b"", alpha_kind=2):
    """One strip of NumPy's type `form`. `alpha_kind` is 0 for unspecified, 1 for associated and 2 for unassociated."""
    height, width, channels = values.shape
    kind = np.dtype(form)
    data = (values if kind.kind == "f" else np.round(values * np.iinfo(kind).max)).astype(kind).tobytes()
    numbers = {256: width, 257: height, 258: 8 * kind.itemsize, 259: 1, 262: 1 + (channels > 2), 273: 8, 277: channels}
    numbers |= {279: len(data), 339: 3 if kind.kind == "f" else 1} | ({} if channels % 2 else {338: alpha_kind})
    entries = [struct.pack("<HHII", tag, 4, 1, value) for tag, value in sorted(numbers.items())]
    entries += [struct.pack("<HHII", 34675, 7, len(profile), 8 + len(data))] if profile else []
    directory = struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(data) + len(profile)) + data + profile + directory


def jpeg_with(jpeg, *segments):
    """Each segment is a marker and its content."""
    return (
        jpeg[:2] + b"".join(struct.pack(">BBH", 255, mark, len(data) + 2) + data for mark, data in segments) + jpeg[2:]
    )


def profile_segments(profile, count):
    size = -(-len(profile) // count)
    return [(0xE2, b"ICC_PROFILE\0" + bytes([i + 1, count]) + profile[i * size : (i + 1) * size]) for i in range(count)]


def exif_segment(color_space, rule):
    """The main directory leads to Exif's, and that to the one for interoperability."""
    directories = struct.pack("<HHHIII", 1, 0x8769, 4, 1, 26, 0)
    directories += struct.pack("<HHHIIHHIII", 2, 0xA001, 3, 1, color_space, 0xA005, 4, 1, 56, 0)
    return 0xE1, b"Exif\0\0II*\0\x08\0\0\0" + directories + struct.pack("<HHHI4sI", 1, 1, 2, 4, rule, 0)


def webp_with(webp, width, height, profile):
    header = (
        b"VP8X" + struct.pack("<II", 10, 32) + (width - 1).to_bytes(3, "little") + (height - 1).to_bytes(3, "little")
    )
    chunks = b"WEBP" + header + b"ICCP" + struct.pack("<I", len(profile)) + profile + webp[12:]
    return b"RIFF" + struct.pack("<I", len(chunks)) + chunks
