"""What releases stored, in tests/stored, still opens.

Each folder has a scene of 4 x 3 pixels and 8 samples, a part with samples 0 to 3, and a checkpoint of format 1.
"""

import ctypes
import ctypes.util
import shutil
import struct
from pathlib import Path

import numpy as np

from program import BALL_COLOR, ProgramTest

STORED = Path(__file__).parents[1] / "stored"
WIDTH, HEIGHT = 4, 3
HEADER_BYTES, CHECKSUM_BYTES = 64, 8
RESUME = ("--samples", "16", "--checkpoint", "render.checkpoint")
AS_BEFORE = ("--set", "render.max_bounces=12")


def chained_xxh3(*pieces):
    xxh3 = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits_withSeed
    xxh3.argtypes, xxh3.restype = (ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64), ctypes.c_uint64
    state = 0
    for piece in pieces:
        state = xxh3(piece, len(piece), state)
    return state


class Checkpoint:
    """A file of one open band, as docs/long-renders.md lays it out."""

    def __init__(self, path):
        self.path, data = path, path.read_bytes()
        self.header = data[:HEADER_BYTES]
        self.counts = np.frombuffer(data, "<u4", WIDTH * HEIGHT, HEADER_BYTES)
        tallies = data[HEADER_BYTES + self.counts.nbytes : -CHECKSUM_BYTES]
        # Indexed [group, y, x, sum or excess, channel].
        self.tallies = np.frombuffer(tallies, "<f4").reshape(4, HEIGHT, WIDTH, 2, 4).copy()

    def sums(self):
        return (self.tallies[..., 0, :] - self.tallies[..., 1, :]).sum(axis=0)

    def save(self):
        pieces = self.counts.tobytes(), self.tallies.tobytes()
        self.path.write_bytes(b"".join([self.header, *pieces, struct.pack("<Q", chained_xxh3(*pieces))]))


class StoredChecks:
    """What holds for every folder, whatever its picture."""

    stored: str

    def setUp(self):
        super().setUp()
        shutil.copytree(STORED / self.stored, self.folder, dirs_exist_ok=True)

    def test_a_part_merges_with_a_new_one(self):
        new = self.render(*AS_BEFORE, "--sample-range", "4:8", "--layers", "variance", output="new.exr")
        self.assertEqual(self.run_json("merge", "part.exr", "new.exr", "-o", "whole.exr")["samples"], 8)
        mean = (self.read_image("part.exr") + new) / 2
        self.assert_close(self.read_image("whole.exr")[..., :4], mean[..., :4])

    def test_the_earlier_default_of_the_bounces_is_named(self):
        self.render("--sample-range", "4:8", output="new.exr")
        refusal = self.run_program("merge", "part.exr", "new.exr", "-o", "whole.exr", status=2).stderr
        self.assertIn("render.max_bounces=12", refusal)
        self.assertIn("render.max_bounces=12", self.run_program("scene.json", *RESUME).stderr)

    def test_a_checkpoint_resumes_from_its_own_sums(self):
        checkpoint = Checkpoint(self.folder / "render.checkpoint")
        held = int(checkpoint.counts[0])
        self.assertGreater(checkpoint.sums().min(), 0.1)
        rest = self.render(*AS_BEFORE, "--samples", "16", "--sample-range", f"{held}:16") * (16 - held)
        self.assert_close(self.render(*RESUME), (checkpoint.sums() + rest) / 16)
        # A program that began again would give that picture too, but not this one.
        checkpoint.tallies[..., :3] *= 3
        checkpoint.save()
        self.assert_close(self.render(*RESUME), (checkpoint.sums() + rest) / 16)

    def test_a_checkpoint_is_saved_as_a_picture_without_its_scene(self):
        checkpoint = Checkpoint(self.folder / "render.checkpoint")
        self.assertIn("--size", self.run_program("merge", "render.checkpoint", "-o", "a.exr", status=2).stderr)
        self.run_program("merge", "render.checkpoint", "--size", "2x2", "-o", "a.exr", status=2)
        self.run_program("merge", "render.checkpoint", "--size", f"{WIDTH}x{HEIGHT}", "-o", "a.exr")
        self.assert_close(self.read_image("a.exr"), checkpoint.sums() / checkpoint.counts[0])

    def test_a_resumed_checkpoint_holds_the_new_samples(self):
        self.render(*RESUME)
        refusal = self.run_program("scene.json", "--checkpoint", "render.checkpoint", status=2).stderr
        self.assertIn("16 samples", refusal)


class BallTest(StoredChecks, ProgramTest):
    """A ball of BALL_COLOR under a white sky."""

    stored = "1.0"

    def test_old_and_new_samples_give_the_closed_form(self):
        self.assert_close(self.render(*RESUME)[..., :3], BALL_COLOR)
        self.render(*AS_BEFORE, "--sample-range", "4:8", "--layers", "variance", output="new.exr")
        self.run_program("merge", "part.exr", "new.exr", "-o", "whole.exr")
        self.assert_close(self.read_image("whole.exr")[..., :3], BALL_COLOR)

    def test_a_golden_still_judges(self):
        said = self.run_program("batch", "scene.json", "-o", "out", "--golden", "golden").stderr
        self.assertIn("render.max_bounces=12", said)
        brighter = "--set", "environment.intensity=1.1"
        self.run_program("batch", "scene.json", "-o", "out", "--golden", "golden", *brighter, status=1)


class ModelTest(StoredChecks, ProgramTest):
    """A textured glTF under a map with chromaticities. Its checkpoint holds the samples of its two parts."""

    stored = "1.0-models"

    def test_old_parts_merge_with_each_other(self):
        self.run_program("merge", "part.exr", "second-part.exr", "-o", "whole.exr")
        sums = Checkpoint(self.folder / "render.checkpoint").sums()
        self.assert_close(self.read_image("whole.exr")[..., :4], sums / 8)

    def test_another_texel_makes_another_scene(self):
        shutil.copy(self.folder / "leaf.png", self.folder / "glow.png")
        refusal = self.run_program("scene.json", *RESUME, status=2).stderr
        self.assertIn("read this scene's models differently", refusal)
        self.run_program(*refusal.split("run: ibl-render ")[1].split())
        self.render(*AS_BEFORE, "--sample-range", "4:8", output="new.exr")
        refusal = self.run_program("merge", "part.exr", "new.exr", "-o", "whole.exr", status=2).stderr
        self.assertIn("read one of its models differently", refusal)


class MendedTest(ProgramTest):
    """A ball on a shadow catcher under a point light, whose shadow 1.1.0 left out."""

    def setUp(self):
        super().setUp()
        shutil.copytree(STORED / "1.1-mended", self.folder, dirs_exist_ok=True)

    def test_old_samples_are_not_mixed_with_new_ones(self):
        self.render(*AS_BEFORE, "--sample-range", "4:8", output="new.exr")
        for command in ("merge", "part.exr", "new.exr", "-o", "whole.exr"), ("scene.json", *RESUME):
            self.assertIn("the shadow on its catcher", self.run_program(*command, status=2).stderr)

    def test_old_samples_still_give_their_picture(self):
        self.run_program("merge", "part.exr", "second-part.exr", "-o", "whole.exr")
        self.run_program("merge", "render.checkpoint", "--size", f"{WIDTH}x{HEIGHT}", "-o", "saved.exr")
        self.assert_close(self.read_image("whole.exr"), self.read_image("saved.exr"))
