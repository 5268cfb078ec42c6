"""Pixels, speed, build time, turntables and memory, beside the program of an earlier commit."""

import shlex
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.context import Context
from benchmarks.product import ROOT
from benchmarks.release import pixels, resources, speed
from benchmarks.release.pair import make_pair
from benchmarks.table import Table

RELEASE_1_1_0 = "070c519"
PARTS = {
    "pixels": pixels.run,
    "speed": speed.run,
    "build": speed.cold_builds,
    "turntable": resources.turntable,
    "memory": resources.memory,
}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("release, and caustics and kernels where they apply").add_argument
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="default: all")
    add("--commit", default=RELEASE_1_1_0, help="the earlier commit, which is built; default: that of 1.1.0")
    add("--earlier", type=Path, metavar="PROGRAM", help="an earlier ibl-render that is built already")
    add("--new-options", type=shlex.split, default=[], metavar="'WORDS'", help="given to the new program only")
    add(
        "--shared", type=Path, default=ROOT.parent / "shared", metavar="DIR", help="optional scenes; default: ../shared"
    )
    add("--lanes", nargs="+", choices=("1", "8", "16"), help="for pixels and speed; default: the device's")
    add("--pixels-size", default="160x90", metavar="WxH", help="default: 160x90")
    add("--pixels-samples", type=int, default=16, metavar="N", help="default: 16")
    add("--speed-size", default="320x180", metavar="WxH", help="default: 320x180")
    add("--seconds", type=float, default=1.0, help="the length of a run for speed; default: 1")
    add("--scale", type=float, default=1.0, help="a factor on the counts of objects, triangles and texels; default: 1")


def run(context: Context) -> list[Table]:
    pair = make_pair(context)
    return [PARTS[name](pair) for name in context.options.parts]
