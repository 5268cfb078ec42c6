"""What an edit under --watch and a sweep of small jobs take, beside the tracing of their samples."""

import json
import os
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import IO, Any

from benchmarks.context import Context
from benchmarks.efficiency import scenes
from benchmarks.job import Job
from benchmarks.process import BenchmarkError
from benchmarks.table import Table

MATERIALS: list[dict[str, Any]] = [
    {"type": "diffuse", "color": 0.5},
    {"type": "pbr", "metallic": 1},
    {"type": "glass", "roughness": 0.2},
    {"type": "pbr", "clearcoat": 1, "sheen_color": 0.5},
]
SWEEP = "objects.1.material.roughness=0.5:1:100"


def save_with(scene: Path, material: dict[str, Any]) -> None:
    """By renaming, as many editors do."""
    content = json.loads(scene.read_text(encoding="utf-8"))
    content["objects"][1]["material"] = material
    draft = scene.with_suffix(".draft")
    draft.write_text(json.dumps(content), encoding="utf-8")
    draft.replace(scene)


def next_picture(events: IO[bytes]) -> dict[str, Any]:
    event: dict[str, Any] = json.loads(events.readline() or '{"error": "it ended"}')
    if "error" in event:
        raise BenchmarkError(f"--watch failed: {event['error']}")
    return event


def watch(context: Context, scene: Path, table: Table) -> None:
    product = context.product
    options = ["-o", str(scene.with_suffix(".png")), "--size", "640x360", "--samples", "16", "--watch", "--json"]
    command = [str(product.program.absolute()), str(scene), *options, *product.device_option]
    with subprocess.Popen(command, env=os.environ | product.caches, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            for material in MATERIALS:
                while not next_picture(process.stdout)["final"]:
                    pass
                start = time.monotonic()
                save_with(scene, material)
                tracing = next_picture(process.stdout)["seconds"]["render"]
                seconds = time.monotonic() - start
                table.add(f"first picture after an edit to {json.dumps(material)}", seconds, tracing, seconds / tracing)
        finally:
            process.kill()


def sweep(context: Context, scene: Path, table: Table) -> None:
    save_with(scene, {"type": "pbr", "roughness": 0.75})
    size = ("--size", "64x64")
    one = median(
        context.product.render(Job(scene, 16), context.output, *size, "--kernels", "general").render_seconds
        for _ in range(5)
    )
    batch = context.product.run(
        "batch", scene, "-o", scene.with_name("swept"), *size, "--samples", "16", "--vary", SWEEP
    )
    seconds = batch.usage.wall_seconds
    table.add("100 jobs of 64 × 64 at 16 samples, start to end", seconds, 100 * one, seconds / (100 * one))


def run(context: Context) -> list[Table]:
    scene = scenes.stage("mesh", context.scratch / "edits")
    table = Table(
        "Edits", "A model of 147,456 triangles; --watch is at 640 × 360.", ["job", "seconds", "tracing", "ratio"]
    )
    watch(context, scene, table)
    sweep(context, scene, table)
    return [table]
