"""Prints flip-evaluator's verdict on IMAGE GOLDEN, and the time that it took to read and compare them, as JSON."""

import json
import sys
import time

import flip_evaluator
import numpy as np


def main(image: str, golden: str) -> None:
    start, cpu_start = time.perf_counter(), time.process_time()
    errors, mean, _ = flip_evaluator.evaluate(
        golden, image, "HDR" if golden.endswith(".exr") else "LDR", applyMagma=False
    )
    seconds = {"wall_seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - cpu_start}
    print(json.dumps({"mean": mean, "max": float(np.max(errors)), **seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
