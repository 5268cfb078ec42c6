"""False alarms of `compare` on reseeded renders, and the small changes that it finds, beside idiff."""

import json
import math
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

from benchmarks.context import Context
from benchmarks.job import Job
from benchmarks.peers import idiff
from benchmarks.process import BenchmarkError
from benchmarks.product import ROOT
from benchmarks.table import Table

SHARED = ROOT.parent / "shared"
SEEDS = range(1000, 1015)
IDIFF_PERCENTS = (0, 1)


@dataclass(frozen=True)
class Case:
    scene: str
    environment: str | None
    size: str
    samples: int
    options: tuple[str, ...] = ()

    def render(self, context: Context, name: str, seed: int, *options: str) -> Path:
        """Beside the EXR it writes a PFM, so that idiff sees the colours and not the variance."""
        output = context.scratch / f"{name}.exr"
        lighting = ["--environment", str(SHARED / "maps" / f"{self.environment}.exr")] if self.environment else []
        common = ["--size", self.size, "--seed", str(seed), "--layers", "variance", "-o", str(colours(output))]
        job = Job(SHARED / "scenes" / f"{self.scene}.json", self.samples)
        context.product.render(job, output, *common, *lighting, *self.options, *options)
        return output


HIDDEN = ("--set", "environment.visible=false")
ROUGH_GLASS = ("--set", "objects.3.material.roughness=0.2", "--set", "objects.5.material.clearcoat=1")
ADAPTIVE = ("--noise", "0.05")
PATHS = ("--set", "render.caustics=paths")
CASES = (
    Case("balls", "sunrise", "64x36", 256),
    Case("balls", "sunrise", "96x54", 16, ROUGH_GLASS),
    Case("balls", "sunrise", "128x72", 1),
    Case("balls", "city", "96x54", 64),
    Case("balls", "city", "128x72", 4, HIDDEN),
    Case("balls", "courtyard", "64x36", 32, ROUGH_GLASS),
    Case("balls", "forest", "97x55", 7),
    Case("balls", "studio", "64x36", 128, HIDDEN),
    Case("plain", "sunrise", "128x72", 64),
    Case("plain", "sunrise", "48x27", 256, HIDDEN),
    Case("plain", "city", "128x72", 8),
    Case("plain", "courtyard", "96x54", 2),
    Case("plain", "forest", "96x54", 32),
    Case("plain", "studio", "96x54", 16),
    Case("matte", "sunrise", "160x90", 4),
    Case("matte", "city", "32x18", 256),
    Case("matte", "courtyard", "96x54", 16, HIDDEN),
    Case("matte", "forest", "64x36", 64),
    Case("matte", "studio", "96x54", 3),
    Case("matte", "sunrise", "96x54", 32, HIDDEN),
    Case("balls", "sunrise", "96x54", 128, ADAPTIVE),
    Case("plain", "city", "96x54", 128, ADAPTIVE),
    Case("plain", "sunrise", "160x90", 64, PATHS),
    Case("balls", "sunrise", "96x54", 16, PATHS),
    Case("balls", "city", "64x36", 256, (*PATHS, *ADAPTIVE)),
)


def colours(render: Path) -> Path:
    return render.with_suffix(".pfm")


def agrees(context: Context, image: Path, golden: Path) -> bool:
    command = [str(context.product.program.absolute()), "compare", str(image), str(golden)]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode not in (0, 1):
        raise BenchmarkError(f"compare ended with status {finished.returncode}:\n{finished.stderr}")
    return finished.returncode == 0


def count_alarms(context: Context, pairs: Sequence[tuple[Path, Path]]) -> tuple[int, int]:
    return len(pairs), sum(not agrees(context, *pair) for pair in pairs)


def false_alarms(context: Context) -> Table:
    caption = f"{len(CASES)} settings with {len(SEEDS)} seeds each. Pairs share renders: n of them give n (n − 1) / 2."
    counts: dict[str, list[tuple[int, int]]] = {}
    for case in CASES:
        renders = [case.render(context, f"seed-{seed}", seed) for seed in SEEDS]
        converged = case.render(context, "converged", SEEDS.stop, "--samples", str(min(64 * case.samples, 1024)))
        paths = case.render(context, "paths", SEEDS.stop + 1, *PATHS)
        pairs = {
            "only in seed": list(combinations(renders, 2)),
            "in seed, and the golden has 4 to 64 times the samples": list(product(renders, [converged])),
            "in seed, and the golden's caustics are `paths`": list(product(renders, [paths])),
        }
        for name, some in pairs.items():
            counts.setdefault(name, []).append(count_alarms(context, some))
    table = Table("False alarms", caption, ["renders that differ", "pairs", "alarms"])
    for name, rows in counts.items():
        table.add(name, *(sum(column) for column in zip(*rows, strict=True)))
    return table


def changes(scene: str, height: int) -> dict[str, str]:
    """For each change, the `--set` that makes it."""
    document = json.loads((SHARED / "scenes" / f"{scene}.json").read_text())
    camera, ball = document["camera"], document["objects"][1]
    pixel = 2 * math.dist(camera["position"], camera["target"]) * math.tan(math.radians(camera["fov"] / 2)) / height
    return {
        "left ball 2 % brighter": f"objects.1.material.color={[1.02 * value for value in ball['material']['color']]}",
        "map 1 % brighter": "environment.intensity=1.01",
        "map turned 2°": f"environment.rotation={document['environment'].get('rotation', 0) + 2}",
        "left ball moved a pixel": f"objects.1.center.0={ball['center'][0] + pixel}",
    }


def with_nan(render: Path) -> Path:
    spoiled = render.with_name("nan.pfm")
    spoiled.write_bytes(colours(render).read_bytes()[:-4] + struct.pack("<f", math.nan))
    return spoiled


def detection(context: Context, scene: str) -> Table:
    case = Case(scene, None, "320x180", 64)
    goldens = [case.render(context, f"seed-{seed}", seed) for seed in SEEDS[:4]]
    pairs = {"only the seed": list(combinations(goldens, 2))}
    for number, (name, change) in enumerate(changes(scene, height=180).items()):
        changed = case.render(context, f"change-{number}", SEEDS[len(goldens) + number], "--set", change)
        pairs[name] = list(product([changed], goldens))
    pairs["one NaN"] = list(product([with_nan(goldens[0])], goldens[1:]))
    plain = {name: [(colours(image), colours(golden)) for image, golden in some] for name, some in pairs.items()}
    percents = IDIFF_PERCENTS if idiff.is_installed() else ()
    fails = {percent: idiff.tightest_fail(plain["only the seed"], percent) for percent in percents}
    caption = f"Pairs that fail, at {case.size} and {case.samples} samples. A changed render has a new seed too. "
    caption += "idiff's `-fail` just passes the first row." if fails else "idiff is not installed."
    peers = [f"idiff -fail {fail:.3g} -failpercent {percent}" for percent, fail in fails.items()]
    table = Table(f"Changes to {scene}.json", caption, ["change", "pairs", "ibl-render", *peers])
    for name, some in pairs.items():
        theirs = (sum(not idiff.passes(*pair, fail, share) for pair in plain[name]) for share, fail in fails.items())
        table.add(name, *count_alarms(context, some), *theirs)
    return table


def run(context: Context) -> list[Table]:
    if not (SHARED / "maps").is_dir():
        return [Table("False alarms", "Skipped: this suite needs the scenes and maps of ../shared.", ["pairs"])]
    return [false_alarms(context), detection(context, "matte"), detection(context, "plain")]
