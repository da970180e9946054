"""Run the benchmarks and print their tables as Markdown."""

import argparse
import importlib
import pkgutil
import subprocess
import sys

import benchmarks
from benchmarks.timing import Row

HEADER = "| what | ours | peer | ours / peer |\n|---|---|---|---|"


def quantity(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = (value * 1e3, "ms") if value >= 1e-4 else (value * 1e6, "µs")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def line(row: Row) -> str:
    peer = ratio = ""
    if row.theirs is not None:
        peer = f"{row.peer}: {quantity(row.theirs, row.unit)}"
        ratio = f"{row.ours / row.theirs:.3g}" if row.theirs else ""
    return f"| {row.what} | {quantity(row.ours, row.unit)} | {peer} | {ratio} |"


def print_table(name: str, scales: list[int]) -> None:
    module = importlib.import_module(f"benchmarks.{name}")
    if hasattr(module, "measure"):
        print(f"\n## `{name}`\n\n{module.__doc__.splitlines()[0]}\n\n{HEADER}")
        for scale in scales:
            for row in module.measure(scale):
                print(line(row), flush=True)


def main() -> None:
    modules = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="benchmarks to run (default: all)")
    parser.add_argument("--scale", type=int, nargs="+", default=[1], help="times the usual size")
    args = parser.parse_args()
    if len(args.names) == 1:
        print_table(args.names[0], args.scale)
        return
    # A process each, because DDS reads its settings only once.
    for name in args.names or [name for name in modules if name != "__main__"]:
        scales = map(str, args.scale)
        subprocess.run([sys.executable, "-m", "benchmarks", name, "--scale", *scales], check=True)


main()
