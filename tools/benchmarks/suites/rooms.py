"""Efficiency in rooms and under glass, beside an earlier release, Mitsuba, and Cycles with portals."""

import json
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.efficiency import scenes
from benchmarks.job import Job, Timing
from benchmarks.peers import cycles, mitsuba
from benchmarks.release.pair import make_pair
from benchmarks.table import Table

Render = Callable[[Job, Path], Timing]
#: Its centre, the way into the room, its width and its height.
Portal = tuple[list[float], list[float], float, float]

WINDOW: list[Portal] = [([2.6, 1.5, -0.1], [-1, 0, 0], 1.2, 1.2)]
PORTALS: dict[str, list[Portal]] = {
    "rooms/sunny": WINDOW,
    "rooms/shaded": WINDOW,
    "rooms/glazed": WINDOW,
    "rooms/living": [([-0.4, 1.55, -1.65], [1, 0, 0], 2.7, 1.7), ([1.85, 1.55, 0.45], [0, 0, -1], 3.1, 1.7)],
    "rooms/classroom": [([-4.2, 1.75, 0.5], [1, 0, 0], 11, 1.7), ([7, 1.75, 1], [-1, 0, 0], 14, 1.7)],
    "rooms/jar": [],
}
#: The others learn nothing as they go, so a few samples tell their efficiency.
RIVAL_SAMPLES = 16


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rooms").add_argument
    add("--room-samples", type=int, default=256, metavar="N", help="ours; default: 256")


def cycles_with(portals: list[Portal]) -> Render:
    def render(job: Job, output: Path) -> Timing:
        scene = job.scene.with_suffix(".portals.json")
        content = json.loads(job.scene.read_text(encoding="utf-8")) | {"portals": portals}
        scene.write_text(json.dumps(content), encoding="utf-8")
        return cycles.render(Job(scene, job.samples), output)

    return render


def measure(context: Context, name: str, scene: Path, render: Render, samples: int) -> tuple[float, float, float]:
    """The medians of the error, the seconds and the light."""
    pictures = [scene.with_suffix(f".{seed}.exr") for seed in range(context.repeats)]
    timings = [render(Job(scenes.reseeded(scene, seed + 1), samples), file) for seed, file in enumerate(pictures)]
    scores = packages.run("efficiency.score", scenes.reference(name), *pictures)[0]["errors"]
    error, light = (median(score[key] for score in scores) for key in ("error", "light"))
    return error, median(timing.render_seconds for timing in timings), light


def run(context: Context) -> list[Table]:
    packages.install()
    pair, samples = make_pair(context), context.options.room_samples
    names, notes = scenes.available(context.chosen_scenes(list(PORTALS)))
    blender = cycles.version()
    caption = " ".join(["Against each scene's reference, with no pixel left out.", *notes])
    columns = ["scene", "renderer", "samples", "seconds", "relative MSE", "light", "our efficiency ÷ its"]
    table = Table("Rooms", caption if blender else f"{caption} {cycles.MISSING}", columns)
    for name in names:
        scene = scenes.stage(name, context.scratch / "rooms")
        pair.new.render(Job(scene, 1), context.output)  # builds the guided kernels
        entrants: list[tuple[str, Render, int]] = [
            ("ibl-render", pair.new.render, samples),
            ("the earlier release", pair.earlier.render, max(samples // 4, 1)),
            (mitsuba.version(), mitsuba.render, RIVAL_SAMPLES),
        ]
        if blender:
            entrants.append((blender, cycles_with(PORTALS[name]), RIVAL_SAMPLES))
        results = [measure(context, name, scene, render, count) for _, render, count in entrants]
        ours = results[0][0] * results[0][1]
        for (renderer, _, count), (error, seconds, light) in zip(entrants, results, strict=True):
            table.add(name, renderer, count, seconds, error, light, error * seconds / ours)
    return [table]
