"""The matrix product beside CLBlast's SGEMM, and the reduction's bandwidth beside a buffer copy's."""

import json

from benchmarks.context import Context
from benchmarks.process import BenchmarkError, measure
from benchmarks.table import Table

TARGET = "bench-compute"
TIMING = "Each time is the best of 21, taken in turns, from the call until the device is done."


def products(device: str, runs: list[dict[str, float]]) -> Table:
    caption = f"On {device}, with the matrices already there, and CLBlast as installed. {TIMING}"
    table = Table("Matrix product", caption, ["M × K × N", "ms", "GFLOP/s", "CLBlast ms", "speed ÷ CLBlast"])
    for run in runs:
        ours, peer = run["seconds"], run["clblast_seconds"]
        operations = 2 * run["m"] * run["k"] * run["n"]
        shape = " × ".join(f"{run[side]:,}" for side in "mkn")
        table.add(shape, ours * 1e3, operations / ours / 1e9, peer * 1e3, peer / ours)
    return table


def reductions(device: str, runs: list[dict[str, float]]) -> Table:
    caption = f"On {device}. The reduction reads each byte once; a copy reads and writes it, and both count. {TIMING}"
    table = Table("Reduction", caption, ["floats", "ms", "GB/s", "copy GB/s", "bandwidth ÷ copy"])
    for run in runs:
        ours, copy = run["bytes"] / run["seconds"], 2 * run["bytes"] / run["copy_seconds"]
        table.add(f"{run['bytes'] // 4:,}", run["seconds"] * 1e3, ours / 1e9, copy / 1e9, ours / copy)
    return table


def run(context: Context) -> list[Table]:
    build = context.product.program.absolute().parent
    try:
        measure(["cmake", "--build", build, "--target", TARGET])
    except BenchmarkError:
        reason = f"Not measured: {TARGET} did not build in {build}. It needs libclblast-dev when CMake configures."
        return [Table("Compute passes", reason, ["nothing"])]
    device = ["--device", context.product.device] if context.product.device else []
    report = json.loads(measure([build / TARGET, *device]).output)
    return [products(report["device"], report["products"]), reductions(report["device"], report["reductions"])]
