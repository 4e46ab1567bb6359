"""Scores this checkout on bugs that maintainers fixed, or on labelled lines."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.linter import Finding, Linter, LinterFailed
from benchmarks.repositories import CASES, Case, WorkTree, add_case_options, read_cases, work_trees


class Verdict(NamedTuple):
    tally: str
    case: Case
    shortfall: str | None


def judge_history(linter: Linter, tree: WorkTree, cases: list[Case]) -> Iterator[Verdict]:
    for case in cases:
        yield Verdict("bugs found", case, _shortfall(linter, tree, case))


def _shortfall(linter: Linter, tree: WorkTree, case: Case) -> str | None:
    tree.move_to(case["fix"] + "^")
    before = linter.run(tree.folder, case["path"])
    candidates = [finding for finding in before if _reports(finding, case)]
    if not candidates:
        return f"missed: {case['why']}"
    tree.move_to(case["fix"])
    after = linter.run(tree.folder, case["path"]) if case["path"] in tree.blobs else []
    gone = Counter(map(_identity, before)) - Counter(map(_identity, after))
    if any(_identity(finding) in gone for finding in candidates):
        return None
    return f"still reported after the fix: {candidates[0]}"


def _reports(finding: Finding, case: Case) -> bool:
    if case["kind"] == "syntax":
        return finding.rule in ("syntax", "undefined-alias")
    if case["kind"] == "missing-key":
        return finding.key.split(".")[-1] == str(case["key"])
    return finding.touches(case["path"], case["lines"])


def _identity(finding: Finding) -> tuple[str, str | int]:
    """What stays the same when a fix moves the lines."""
    is_syntax = finding.rule == "syntax"
    return finding.rule, finding.line if is_syntax else finding.key or finding.message


def judge_labels(linter: Linter, tree: WorkTree, labels: list[Case]) -> Iterator[Verdict]:
    tree.move_to(labels[0]["commit"])
    findings = linter.run(tree.folder)
    unlabelled = set(findings)
    for label in labels:
        path, lines = label["path"], label["lines"]
        if label["verdict"] == "defect":
            hits = [finding for finding in findings if finding.touches(path, lines)]
            yield Verdict("defects found", label, None if hits else f"missed: {label['why']}")
        else:
            hits = [f for f in findings if f.path == path and (not lines or f.line in lines)]
            alarm = f"{hits[0]} | {label['why']}" if hits else None
            yield Verdict("traps left alone", label, alarm)
        unlabelled.difference_update(hits)
    by_rule = dict(Counter(finding.rule for finding in unlabelled).most_common())
    print(f"{labels[0]['repo']}: {len(unlabelled)} findings have no label {by_rule}")


JUDGES = {"history": judge_history, "labels": judge_labels}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("set", choices=JUDGES)
    parser.add_argument("--cases", type=Path, help="another file of cases of this kind")
    add_case_options(parser)
    options = parser.parse_args(arguments)

    cases = read_cases(options.cases or CASES / f"{options.set}.jsonl", options.only)
    total: Counter[str] = Counter()
    held: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as cache:
        for tree, group in work_trees(cases, options.clones):
            for tally, case, shortfall in JUDGES[options.set](Linter(Path(cache)), tree, group):
                total[tally] += 1
                held[tally] += shortfall is None
                if shortfall:
                    commit = case.get("commit") or case["fix"]
                    place = ":".join(map(str, [case["path"], *case["lines"][:1]]))
                    print(f"[{case['kind']}] {case['repo']}@{commit[:9]} {place}: {shortfall}")
    print(", ".join(f"{held[tally]} of {total[tally]} {tally}" for tally in sorted(total)))
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except LinterFailed as error:
        sys.exit(f"cfglint failed: {error}")
