"""How quickly the viewer answers a drag, and its memory and CPU time, with the requests that its page makes."""

import http.client
import json
import math
import os
import subprocess
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from benchmarks.context import Context
from benchmarks.efficiency import scenes
from benchmarks.table import Table

DRAG_STEPS = 100
SIZE = {"width": 960, "height": 540}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("view").add_argument
    add("--edits", type=int, default=10_000, metavar="N", help="over which memory is measured; default: 10000")


class Page:
    def __init__(self, url: str) -> None:
        self.address = urlsplit(url)
        self.connection = http.client.HTTPConnection(self.address.netloc)
        self.state: dict[str, Any] = {"serial": 0}
        self.number = 0

    def request(self, method: str, start: str, body: str | None = None) -> bytes:
        self.connection.request(method, start + self.address.query, body)
        return self.connection.getresponse().read()

    def listen(self) -> None:
        self.state = json.loads(self.request("GET", f"/news?after={self.state['serial']}&").split(b"\n")[0])

    def wish(self, edits: dict[str, Any], *, moving: bool = True, size: dict[str, int] = SIZE) -> float:
        """The seconds until its first picture has arrived."""
        self.number += 1
        listed = [{"path": path, "value": value} for path, value in edits.items()]
        start = time.monotonic()
        self.request("POST", "/view?", json.dumps({"number": self.number, "edits": listed, "moving": moving} | size))
        while self.state.get("applied") != self.number:
            self.listen()
        return time.monotonic() - start

    def orbit(self, *, moving: bool = True) -> float:
        angle = self.number / 50
        return self.wish({"camera.position": [6 * math.sin(angle), 4, 6 * math.cos(angle)]}, moving=moving)

    def rest(self, seconds: float) -> None:
        self.connection.close()  # the server would have done so by then
        time.sleep(seconds)


def cpu_seconds(process: int) -> float:
    return sum(map(int, Path(f"/proc/{process}/stat").read_bytes().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def mebibytes(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def measure(page: Page, process: int, edits: int, table: Table) -> None:
    drag = [page.orbit() for _ in range(DRAG_STEPS + 10)][10:]
    table.add("pictures a second while dragging", len(drag) / sum(drag))
    waits = []
    for step in range(12):
        page.orbit(moving=False)
        page.rest(0.1 + 0.3 * step)
        waits.append(1000 * page.orbit())
    table.add("ms from a gesture to its picture while the last one is refined: the median", median(waits))
    table.add("and the most", max(waits))

    tiny = {"width": 64, "height": 36}
    for number in range(edits):
        page.wish({"objects.1.edit.*.roughness": 0.1 + number / edits / 2}, size=tiny)
        if number + 1 in (edits // 10, edits):
            table.add(f"MiB after {number + 1:,} edits", mebibytes(process))
    page.wish({}, moving=False, size=tiny)
    while not page.state["picture"]["finished"]:
        page.listen()
    before = cpu_seconds(process)
    page.rest(10)
    table.add("per cent of a core while idle", 10 * (cpu_seconds(process) - before))


def run(context: Context) -> list[Table]:
    product, scene = context.product, scenes.stage("mesh", context.scratch / "view")
    product.run("warm")
    table = Table("The viewer", "A textured model of 147,456 triangles at 960 × 540.", ["measure", "result"])
    options = "--size", "960x540", "--no-browser", "--json", *product.device_option
    command = [str(product.program.absolute()), "view", str(scene), *options]
    with subprocess.Popen(command, env=os.environ | product.caches, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            measure(Page(json.loads(process.stdout.readline())["url"]), process.pid, context.options.edits, table)
        finally:
            process.kill()
    return [table]
