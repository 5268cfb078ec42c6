"""The renderers in the race, and their converged pictures, which are kept because each costs minutes."""

import ast
import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from benchmarks import packages
from benchmarks.efficiency.scenes import reseeded
from benchmarks.job import Job, Timing
from benchmarks.peers import cycles, luxcore, mitsuba
from benchmarks.product import ROOT, Product

OURS = "ibl-render"
PATHS = "paths"
RIVALS = (PATHS, "cycles", "mitsuba", "luxcore", "luxcore-bidir")
CACHE = ROOT / "build" / "bench" / "converged"
CONVERGED_SEED = 1000


@dataclass(frozen=True)
class Renderer:
    key: str
    name: str
    render: Callable[[Job, Path], Timing]
    #: Changes whenever its pictures may.
    fingerprint: str

    @property
    def is_peer(self) -> bool:
        return self.key not in (OURS, PATHS)


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def code_digest(*patterns: str) -> str:
    """Comments and layout do not count."""
    files = [file for pattern in patterns for file in sorted(Path(cycles.__file__).parent.glob(pattern))]
    return digest(ast.unparse(ast.parse(file.read_bytes())).encode() for file in files)


def entrants(product: Product, rivals: list[str]) -> tuple[list[Renderer], list[str]]:
    """Ours, then those of the rivals that can be had; and a note for any that cannot."""
    packages.install()
    program = digest([product.program.read_bytes()])
    paths = replace(product, options=(*product.options, "--set", "render.caustics=paths"))
    found = [Renderer(OURS, OURS, product.render, program), Renderer(PATHS, f"{OURS}, paths", paths.render, program)]
    notes = []
    if name := cycles.version():
        found.append(Renderer("cycles", name, cycles.render, code_digest("blender/*.py")))
    elif "cycles" in rivals:
        notes.append(cycles.MISSING)
    code = code_digest("python/scene.py", "python/mitsuba_*.py")
    found.append(Renderer("mitsuba", mitsuba.version(), mitsuba.render, code))
    code = code_digest("python/scene.py", "python/luxcore_*.py")
    for key, engine in ("luxcore", "PATHCPU"), ("luxcore-bidir", "BIDIRCPU"):
        found.append(Renderer(key, f"{luxcore.version()}, {engine}", partial(luxcore.render, engine=engine), code))
    return [renderer for renderer in found if renderer.key in (OURS, *rivals)], notes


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
