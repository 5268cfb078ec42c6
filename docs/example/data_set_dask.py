"""A NeRF data set of each model in a folder, in its own materials, made by one worker for each device.

usage: python data_set_dask.py MODELS FOLDER [--maps MAP...] [--views N] [--size N] [--samples N] [--workers N]

MODELS/a.glb becomes FOLDER/a.glb/, with an EXR for each view and transforms.json. Run it again to resume.
"""

import argparse
from pathlib import Path

from dask.distributed import Client, get_worker

import ibl_render as ibl

EXTENSIONS = {".glb", ".gltf", ".obj", ".ply", ".fbx", ".dae", ".3mf", ".stl", ".zip"}


def render_model(job: argparse.Namespace, model: Path, number: int, device_of: dict[str, int]) -> list[str]:
    """Returns what is wrong with its pictures."""
    folder = job.folder / model.relative_to(job.models)
    report = ibl.batch(
        model,
        folder,
        {"environment.file": job.maps[number % len(job.maps)], "environment.visible": False},
        normalize=True,
        views=job.views,
        size=(job.size, job.size),
        samples=job.samples,
        layers=["depth", "normal", "mask", "albedo", "roughness", "metallic"],
        cameras=folder / "transforms.json",
        skip_existing=True,
        device=device_of[get_worker().address],
    )
    return [
        f"{view.name}: {view.get('blank') or view.message}"
        for view in report.jobs
        if "blank" in view or view.status == "error"
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("models", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--maps", nargs="+", default=["studio"])
    parser.add_argument("--views", type=int, default=24)
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--samples", type=int, default=64)
    parser.add_argument("--workers", type=int, help="the default is one for each device")
    job = parser.parse_args()
    models = sorted(file for file in job.models.rglob("*") if file.suffix.lower() in EXTENSIONS)
    usable = [device for device in ibl.devices() if device.usable]
    devices = [device.index for device in usable if device.type == "gpu"] or [device.index for device in usable]
    # Dask starts its workers afresh, as OpenCL needs.
    with Client(n_workers=job.workers or len(devices), threads_per_worker=1, dashboard_address=None) as client:
        device_of = {address: devices[i % len(devices)] for i, address in enumerate(client.nthreads())}
        tasks = [client.submit(render_model, job, model, number, device_of) for number, model in enumerate(models)]
        for faults in client.gather(tasks):
            for fault in faults:
                print(fault)
