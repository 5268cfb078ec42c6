"""The command line of tools/bench."""

import argparse
import importlib
import json
import pkgutil
import sys
import tempfile
from pathlib import Path
from types import ModuleType

from benchmarks import hardware, suites
from benchmarks.context import Context, default_scene
from benchmarks.process import BenchmarkError
from benchmarks.product import Product, build
from benchmarks.table import Table


def find_suites() -> dict[str, ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    return {name: importlib.import_module(f"{suites.__name__}.{name}") for name in names}


def parse_arguments(known: dict[str, ModuleType]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Measures ibl-render beside other renderers, and prints Markdown tables.",
        epilog="suites:\n" + "\n".join(f"  {name:10} {suite.__doc__}" for name, suite in known.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all")
    parser.add_argument("--scene", type=Path, default=default_scene(), help="plain JSON, without comments")
    parser.add_argument("--program", type=Path, help="the ibl-render to measure; default: build this checkout's")
    parser.add_argument("--device", help="as for ibl-render; other renderers stay on the CPU")
    parser.add_argument("--repeats", type=int, default=3, help="runs of which each figure is the median; default: 3")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep built kernels there for the next run")
    parser.add_argument(
        "--scenes", nargs="+", metavar="NAME", help="for efficiency, equal_time and caustics, such as matte or sun/trio"
    )
    parser.add_argument(
        "--shrink",
        type=int,
        choices=(1, 2, 4, 5, 10),
        default=1,
        help="for the errors of equal_time and caustics: divide the picture's sides by this; default: 1",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document instead")
    for suite in known.values():
        if hasattr(suite, "add_options"):
            suite.add_options(parser)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in known]:
        parser.error(f"no suite is called {unknown[0]}; there are {', '.join(known)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def run(arguments: argparse.Namespace, known: dict[str, ModuleType], scratch: Path) -> None:
    cache = (arguments.cache or scratch).absolute() / "cache"
    product = Product(arguments.program or build(), arguments.device, cache)
    context = Context(product, arguments.scene, scratch, arguments.repeats, arguments)
    machine = hardware.describe()
    if not arguments.json:
        print(f"Measured on {machine}.", flush=True)
    results: dict[str, list[Table]] = {}
    for name in arguments.suites or known:
        results[name] = known[name].run(context)
        if not arguments.json:
            print(*(f"\n{table.markdown()}" for table in results[name]), sep="\n", flush=True)
    if arguments.json:
        print(json.dumps({"hardware": machine, "suites": results}, default=Table.document, indent=2))


def main() -> int:
    known = find_suites()
    arguments = parse_arguments(known)
    try:
        with tempfile.TemporaryDirectory(prefix="ibl-bench-") as scratch:
            run(arguments, known, Path(scratch))
    except BenchmarkError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
