"""Times cfglint beside yamllint, and ryl if it is installed, on a folder and on one file."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.linter import environment

_YARDSTICK = "yamllint"
_RUNS_ON_A_FILE = 5  # for each run on the folder: a short run is cheap, and noisier
_BYTES_PER_RSS = 1 if sys.platform == "darwin" else 1024


class Contender(NamedTuple):
    name: str
    command: list[str]
    warm: bool = False


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float  # the largest process


def installed(program: str) -> str | None:
    beside_python = os.path.dirname(sys.executable)
    return shutil.which(program, path=beside_python) or shutil.which(program)


def contenders() -> list[Contender]:
    cfglint, yamllint, ryl = map(installed, ("cfglint", "yamllint", "ryl"))
    if not cfglint or not yamllint:
        sys.exit('cfglint and yamllint are needed: pip install -e ".[dev]"')
    return [
        Contender(_YARDSTICK, [yamllint, "-d", "relaxed"]),
        *([Contender("ryl", [ryl, "-d", "relaxed", "--no-cache"])] if ryl else []),
        Contender("cfglint, cold cache", [cfglint]),
        Contender("cfglint, warm cache", [cfglint], warm=True),
    ]


def measure(command: list[str], folder: Path, cache: Path) -> Cost:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment(cache), stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            output.seek(0)
            sys.exit(f"{command[0]} failed: {output.read()[-300:].decode(errors='replace')}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _BYTES_PER_RSS / 2**20)


def race(folder: Path, target: str, runs: int) -> dict[str, Cost]:
    """Median times and peak memory. The tools take turns, so that load falls on all alike."""
    entered = contenders()
    costs: dict[str, list[Cost]] = {contender.name: [] for contender in entered}
    with tempfile.TemporaryDirectory() as caches:
        measure([*entered[-1].command, target], folder, Path(caches, "warm"))
        for run in range(runs):
            for name, command, warm in entered:
                cache = Path(caches, "warm" if warm else str(run))
                costs[name].append(measure([*command, target], folder, cache))
    return {
        name: Cost(
            median(cost.wall for cost in taken),
            median(cost.cpu for cost in taken),
            max(cost.mebibytes for cost in taken),
        )
        for name, taken in costs.items()
    }


def show(title: str, costs: dict[str, Cost]) -> None:
    peers = [name for name in costs if not name.startswith("cfglint")]
    heads = ["wall s", "CPU s", "peak MiB", *(f"x {peer}" for peer in peers)]
    print(f"{title}\n{'':20}" + "".join(f"{head:>12}" for head in heads))
    for name, cost in costs.items():
        ratios = "".join(f"{cost.wall / costs[peer].wall:12.3f}" for peer in peers)
        print(f"{name:20}{cost.wall:12.3f}{cost.cpu:12.3f}{cost.mebibytes:12.0f}{ratios}")
    print(flush=True)


def typical_file(folder: Path) -> Path:
    files = [path for path in folder.rglob("*.y*ml") if path.is_file()]
    if not files:
        sys.exit(f"{folder} holds no YAML")
    return sorted(files, key=lambda path: (path.stat().st_size, path))[len(files) // 2]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--file", help="a file in the folder (default: one of median size)")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=("folder", "file"))
    options = parser.parse_args(arguments)

    folder = options.folder
    if options.only != "file":
        show(str(folder), race(folder, ".", options.runs))
    if options.only != "folder":
        file = options.file or str(typical_file(folder).relative_to(folder))
        show(f"{file}, in its project", race(folder, file, options.runs * _RUNS_ON_A_FILE))
        with tempfile.TemporaryDirectory() as alone:
            copy = shutil.copy(folder / file, alone)
            show(f"{file}, alone", race(Path(alone), str(copy), options.runs * _RUNS_ON_A_FILE))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
