"""Shows the findings that this checkout adds or removes, against an earlier commit."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.linter import ROOT, Linter, LinterFailed
from benchmarks.repositories import CASES, WorkTree, add_case_options, read_cases, work_trees


def pinned(clones: Path, only: str) -> Iterator[tuple[str, Path]]:
    for tree, labels in work_trees(read_cases(CASES / "labels.jsonl", only), clones):
        tree.move_to(labels[0]["commit"])
        yield labels[0]["repo"], tree.folder


def compare(before: Linter, after: Linter, name: str, folder: Path) -> None:
    """A finding whose wording alone has changed is the same finding."""
    old, new = set(before.run(folder)), set(after.run(folder))
    print(f"{name}: {len(new - old)} added, {len(old - new)} removed, {len(old & new)} kept")
    for finding in sorted(old ^ new):
        print(f"  {'+' if finding in new else '-'} {finding}")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.changes", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="default: the pinned repositories")
    parser.add_argument("--base", default="HEAD", help="the commit to compare with")
    add_case_options(parser)
    options = parser.parse_args(arguments)

    named = [(str(folder), folder) for folder in options.folders]
    with tempfile.TemporaryDirectory() as checkout, tempfile.TemporaryDirectory() as caches:
        WorkTree(ROOT, Path(checkout)).move_to(options.base)
        before, after = Linter(Path(caches, "old"), Path(checkout)), Linter(Path(caches, "new"))
        for name, folder in named or pinned(options.clones, options.only):
            compare(before, after, name, folder)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except LinterFailed as error:
        sys.exit(f"cfglint failed: {error}")
