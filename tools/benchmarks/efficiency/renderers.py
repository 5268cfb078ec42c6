"""The renderers in the race, and their converged pictures, which are kept because each costs minutes."""

import ast
import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.efficiency.scenes import reseeded
from benchmarks.job import Job, Timing
from benchmarks.peers import cycles, luxcore, mitsuba
from benchmarks.product import ROOT, Product

OURS = "ibl-render"
KEYS = (OURS, "cycles", "mitsuba", "luxcore")
CACHE = ROOT / "build" / "bench" / "converged"
CONVERGED_SEED = 1000


@dataclass(frozen=True)
class Renderer:
    key: str
    name: str
    render: Callable[[Job, Path], Timing]
    #: Changes whenever its pictures may.
    fingerprint: str


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def code_digest(*patterns: str) -> str:
    """Comments and layout do not count."""
    files = [file for pattern in patterns for file in sorted(Path(cycles.__file__).parent.glob(pattern))]
    return digest(ast.unparse(ast.parse(file.read_bytes())).encode() for file in files)


def installed(product: Product) -> list[Renderer]:
    found = [Renderer(OURS, OURS, product.render, digest([product.program.read_bytes()]))]
    if name := cycles.version():
        found.append(Renderer("cycles", name, cycles.render, code_digest("blender/*.py")))
    for key, peer in ("mitsuba", mitsuba), ("luxcore", luxcore):
        found.append(Renderer(key, peer.version(), peer.render, code_digest("python/scene.py", f"python/{key}_*.py")))
    return found


def converged(renderer: Renderer, scene: Path, samples: int) -> Path:
    inputs = [file.read_bytes() for file in sorted(scene.parent.iterdir()) if file == scene or file.suffix != ".json"]
    key = digest([renderer.name.encode(), renderer.fingerprint.encode(), *inputs])
    kept = CACHE / f"{scene.stem}-{renderer.key}-{samples}-{key}.exr"
    if not kept.exists():
        print(f"bench: converging {scene.stem} in {renderer.name}, at {samples:,} samples", file=sys.stderr)
        fresh = scene.parent.with_suffix(".exr")
        renderer.render(Job(reseeded(scene, CONVERGED_SEED), samples), fresh)
        CACHE.mkdir(parents=True, exist_ok=True)
        Path(shutil.move(fresh, kept.with_suffix(".part"))).replace(kept)
    return kept
