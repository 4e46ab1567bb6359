"""Runs the checks that a dialect declares as data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cfglint.compose.values import Value
from cfglint.findings.finding import SEVERITIES, Finding
from cfglint.quantities.expressions import Evaluator
from cfglint.quantities.figures import Figures
from cfglint.quantities.vocabulary import is_switched_off
from cfglint.syntax.scalars import UNKNOWN

_DERIVED = ("data_parallel", "depth", "devices", "effective_rate", "global_batch", "stages")


def broken_checks(checks: list[dict[str, Any]], root: Value, figures: Figures) -> Iterator[Finding]:
    def outer(name: str) -> Any:
        if name == "root":
            return root
        if name in _DERIVED:
            return getattr(figures, name) or UNKNOWN
        return figures.value(name) or figures.number(name)

    for check in checks:
        for block in root.select(check.get("in", "")):
            if not block.is_mapping or (block is not root and is_switched_off(block)):
                continue
            is_whole = figures.complete and not check.get("needs_all")
            evaluate = Evaluator(block, outer, None if is_whole else UNKNOWN)
            verdict = evaluate(check["when"])
            if verdict is not UNKNOWN and verdict and (finding := _finding(check, evaluate)):
                yield finding


def _finding(check: dict[str, Any], evaluate: Evaluator) -> Finding | None:
    operands = [operand for operand in evaluate.operands if operand.sources]
    where = (evaluate.place(check["at"]) if "at" in check else None) or next(iter(operands), None)
    if where is None:
        return None
    missing = check.get("missing")
    return Finding(
        where,
        evaluate.fill(check["message"]),
        help=evaluate.fill(check["help"]) if "help" in check else None,
        related=operands,
        severity=SEVERITIES.get(check.get("severity", "")),
        key=missing and ".".join((*evaluate.block.names, missing)),
    )
