"""Small views of a resident model from Python, beside one large render and beside Mitsuba; and their memory."""

from typing import Any

from benchmarks import packages
from benchmarks.context import Context
from benchmarks.efficiency.scenes import SHARED
from benchmarks.peers import mitsuba
from benchmarks.process import Usage, measure
from benchmarks.product import ROOT
from benchmarks.table import Table


def run(context: Context) -> list[Table]:
    packages.install()
    measure(["cmake", "--build", ROOT / "build", "--target", "ibl_python"])
    helmet = SHARED / "clay" / "FlightHelmet.ply"
    model = helmet if helmet.exists() else ROOT / "assets" / "knot.ply"
    environment = (
        mitsuba.LLVM | context.product.caches | {"PYTHONPATH": f"{ROOT / 'tools'}:{ROOT / 'build' / 'python'}"}
    )

    def views(who: str, count: int) -> tuple[Any, Usage]:
        device = context.product.device_option[1:]
        return packages.run("views", who, model, ROOT / "assets" / "sky.exr", str(count), "8", *device, **environment)

    caption = f"{model.name} at 64 × 64, with the camera and the map turned for each view."
    speed = Table(
        "Views from Python",
        caption,
        ["renderer", "50 views of 8 samples, s", "one of 400, s", "ratio", "views a second"],
    )
    for name, who in ("ibl-render", "ours"), (mitsuba.version(), "mitsuba"):
        seconds, _ = views(who, 50)
        speed.add(name, seconds["many"], seconds["one"], seconds["many"] / seconds["one"], 50 / seconds["many"])
    memory = Table("Their memory", "Of the whole process.", ["views", "peak MiB"])
    for count in 100, 10_000:
        memory.add(count, views("ours", count)[1].peak_mebibytes)
    return [speed, memory]
