"""Writes the textures of generated scenes."""

import struct
import zlib
from collections.abc import Iterable
from pathlib import Path


def chunk(content: bytes) -> bytes:
    return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))


def write_png(file: Path, size: int, rows: Iterable[bytes]) -> None:
    """A square of 8-bit RGB."""
    header = b"IHDR" + struct.pack(">2I5B", size, size, 8, 2, 0, 0, 0)
    chunks = header, b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)), b"IEND"
    file.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))
