"""Time of 100 small scenes in one batch against 100 separate runs, and memory of 1,000 scenes against 100."""

import json
from pathlib import Path

from benchmarks.context import Context
from benchmarks.job import Job
from benchmarks.process import Usage
from benchmarks.table import Table

FEW, MANY = 100, 1000
SIZE, SAMPLES = 64, 16


def environment_of(scene: Path) -> dict[str, object]:
    environment: dict[str, object] = json.loads(scene.read_text(encoding="utf-8"))["environment"]
    if "file" in environment:
        environment["file"] = str((scene.parent / str(environment["file"])).resolve())
    return environment


def write_scenes(context: Context, count: int) -> Path:
    """A sweep of one ball's roughness, so that no two scenes are the same."""
    folder, environment = context.scratch / f"{count}-scenes", environment_of(context.scene)
    folder.mkdir()
    for index in range(count):
        scene = {
            "film": {"width": SIZE, "height": SIZE},
            "render": {"samples": SAMPLES},
            "environment": environment,
            "objects": [{"type": "sphere", "material": {"type": "pbr", "roughness": (index + 1) / count}}],
        }
        (folder / f"{index:04}.json").write_text(json.dumps(scene))
    return folder


def separately(context: Context, folder: Path) -> Usage:
    runs = [context.product.render(Job(scene, SAMPLES), context.output).usage for scene in folder.iterdir()]
    return Usage(
        sum(run.wall_seconds for run in runs),
        max(run.peak_mebibytes for run in runs),
        sum(run.cpu_seconds for run in runs),
    )


def together(context: Context, folder: Path) -> Usage:
    return context.product.run("batch", folder, "-o", context.scratch / "batch").usage


def wall_seconds(usage: Usage) -> float:
    return usage.wall_seconds


def run(context: Context) -> list[Table]:
    few, many = write_scenes(context, FEW), write_scenes(context, MANY)
    device = context.product.render(Job(next(few.iterdir()), SAMPLES), context.output).device
    together(context, few)
    apart = context.median(lambda: separately(context, few), key=wall_seconds)
    small = context.median(lambda: together(context, few), key=wall_seconds)
    large = context.median(lambda: together(context, many), key=wall_seconds)

    caption = f"One ball lit as in {context.scene.name}, {SIZE} × {SIZE}, {SAMPLES} samples, warm cache, on {device}."
    table = Table("Batches", caption, ["run", "seconds", "time a scene ÷ separate", "peak MiB", f"÷ batch of {FEW}"])
    for name, count, usage in (("separate runs", FEW, apart), ("in a batch", FEW, small), ("in a batch", MANY, large)):
        seconds, memory = usage.wall_seconds, usage.peak_mebibytes
        share = seconds / count / (apart.wall_seconds / FEW)
        table.add(f"{count:,} {name}", seconds, share, memory, memory / small.peak_mebibytes)
    return [table]
