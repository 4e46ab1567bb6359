"""How many findings each rule has."""

from __future__ import annotations

from collections import Counter

from cfglint.report.report import Report


def table(report: Report) -> str:
    counts = Counter((found.rule, found.severity) for found in report.diagnostics)
    rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    width = len(str(max(counts.values(), default=0)))
    return "".join(f"{count:>{width}}  {level!s:<7}  {rule}\n" for (rule, level), count in rows)
