"""Views of models beside a Blender script, frames of a skinned model, memory over many models, and two devices."""

import dataclasses
import json
import math
import os
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.peers import cycles
from benchmarks.process import measure
from benchmarks.product import ROOT
from benchmarks.skinned import write_skinned_tube
from benchmarks.table import Table

MODELS = ROOT.parent / "shared" / "khronos" / "models"
MAP = ROOT / "assets" / "studio.exr"
SIZE, VIEWS, SAMPLES = 256, 8, 16
LAYERS = "albedo,normal,depth,id,material,part,roughness,metallic,position,mask,shadow,diffuse,specular,emission,flow"


def our_views(context: Context, folder: Path, *options: str) -> tuple[float, list[dict[str, Any]]]:
    product = dataclasses.replace(context.product, cache=context.scratch / "empty cache")
    shot = "--normalize", "--size", f"{SIZE}x{SIZE}", "--samples", str(SAMPLES), "--environment", str(MAP)
    files = [file for file in sorted(MODELS.glob("*/*.gl*")) if file.stem == file.parent.name]
    finished = product.run("batch", *files, "-o", folder, *shot, "--json", *options)
    return finished.usage.wall_seconds, json.loads(finished.output)["jobs"]


def their_views(jobs: list[dict[str, Any]], folder: Path, **settings: int) -> tuple[float, list[Path]]:
    """Renders with the cameras of our jobs."""
    folder.mkdir()
    models: dict[str, dict[str, Any]] = {}
    outputs = [folder / f"{number}.exr" for number in range(len(jobs))]
    for job, output in zip(jobs, outputs, strict=True):
        fov = math.degrees(2 * math.atan(SIZE / 2 / job["camera"]["intrinsics"][1][1]))
        file = next(MODELS.glob(f"{job['scene']}/{job['scene']}.gl*"))
        model = models.setdefault(job["scene"], {"file": str(file), "fov": fov, "views": []})
        model["views"].append({"matrix": job["camera"]["to_world"], "output": str(output)})
    plan = folder / "plan.json"
    plan.write_text(json.dumps({"environment": str(MAP), "size": SIZE, "models": list(models.values())} | settings))
    return cycles.run_script("views.py", plan).usage.wall_seconds, outputs


def error_between(first: list[Path], second: list[Path]) -> float:
    return geometric_mean(
        packages.run("efficiency.spread", *pair)[0]["error"] for pair in zip(first, second, strict=True)
    )


def race(context: Context, blender: str) -> Table:
    scratch = context.scratch
    seconds, jobs = our_views(context, scratch / "views", "--views", str(VIEWS), "--layers", LAYERS)
    pilots = [our_views(context, scratch / f"ours {seed}", "--views", "1", "--seed", str(seed))[1] for seed in (1, 2)]
    ours = error_between(*([Path(job["output"]) for job in pilot] for pilot in pilots))
    theirs = error_between(
        *(
            their_views(pilots[0], scratch / f"its {seed}", samples=SAMPLES, seed=seed, layers=False)[1]
            for seed in (1, 2)
        )
    )
    samples = max(round(SAMPLES * theirs / ours), 1)
    their_seconds, _ = their_views(jobs, scratch / "its views", samples=samples, seed=0, layers=True)
    note = f"{len(jobs)} pictures of {SIZE} × {SIZE}. One view of each model, with two seeds, sets the rival's samples."
    table = Table(
        "Views from empty caches",
        note,
        ["rival", "our samples", "its samples", "our seconds", "its seconds", "ours ÷ its"],
    )
    table.add(blender, SAMPLES, samples, seconds, their_seconds, seconds / their_seconds)
    return table


def frame_milliseconds(context: Context) -> float:
    model = context.scratch / "tube.glb"
    write_skinned_tube(model, triangles=100_000)
    options = "--animation", "0", "--size", "16x16", "--samples", "1", "--json"
    jobs = json.loads(context.product.run("batch", model, "-o", context.scratch / "frames", *options).output)["jobs"]
    return 1000 * float(median(job["times"]["load"] + job["times"]["build"] for job in jobs))


def mebibytes_over(context: Context, count: int) -> float:
    folder = context.scratch / f"{count} models"
    folder.mkdir()
    for number in range(count):
        write_skinned_tube(folder / f"{number}.glb", triangles=2000 + 100 * (number % 50), radius=0.1 + number / 1e4)
    options = "--normalize", "--views", "2", "--size", "32x32", "--samples", "1", "--layers", "mask"
    return context.product.run("batch", folder, "-o", folder.with_suffix(".out"), *options).usage.peak_mebibytes


def two_devices_over_one(context: Context, *command: str | Path) -> float:
    """Each of PoCL's `basic` devices has one thread."""
    environment = context.product.caches | {"POCL_DEVICES": "basic basic"}

    def seconds(devices: str, *options: str) -> float:
        arguments = [
            context.product.program.absolute(),
            *command,
            "--kernels",
            "general",
            "--device",
            devices,
            *options,
        ]
        return measure(arguments, environment).usage.wall_seconds

    seconds("0,1", "--samples", "2")
    return seconds("0,1") / seconds("0")


def run(context: Context) -> list[Table]:
    tables = []
    if (blender := cycles.version()) and MODELS.exists():
        packages.install()
        tables.append(race(context, blender))
    table = Table("Frames, memory and devices", "", ["measure", "value"])
    table.add("milliseconds to prepare a frame of 100,000 skinned triangles", frame_milliseconds(context))
    table.add("MiB over 100 models", mebibytes_over(context, 100))
    table.add("MiB over 1,000 models", mebibytes_over(context, 1000))
    if (os.cpu_count() or 1) > 1:
        knot = ROOT / "assets" / "knot.ply", "--size", "256x256", "--samples"
        render = two_devices_over_one(context, *knot, "256", "-o", context.output)
        batch = two_devices_over_one(context, "batch", *knot, "16", "--views", "16", "-o", context.scratch / "shared")
        table.add("time of a render on two devices ÷ on one", render)
        table.add("time of a batch on two devices ÷ on one", batch)
    return [*tables, table]
