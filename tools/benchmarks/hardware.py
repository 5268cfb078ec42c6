"""Names the machine, without which a figure means nothing."""

import os
import platform
import re
from pathlib import Path


def threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    facts = cpuinfo.read_text(encoding="utf-8") if cpuinfo.exists() else ""
    model = re.search(r"^model name\s*: (.*)$", facts, re.MULTILINE)
    vectors = [name for flag, name in (("avx512f", "AVX-512"), ("avx2", "AVX2")) if flag in facts.split()]
    return ", ".join(
        [model[1] if model else platform.machine(), f"{threads()} threads", *vectors[:1], platform.system()]
    )
