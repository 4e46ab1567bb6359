"""One line per finding."""

from __future__ import annotations

from cfglint.findings.diagnostic import Diagnostic
from cfglint.report.report import Report, from_here, in_full
from cfglint.report.safe import safe, safe_path


def render(report: Report) -> str:
    lines = [one_line(found, from_here(found.location.path)) for found in report.diagnostics]
    return "\n".join([*lines, report.summary]) + "\n"


def one_line(found: Diagnostic, path: str) -> str:
    where = f"{safe_path(path)}:{found.location.line}:{found.location.column}"
    return f"{where}: {found.severity}[{found.rule}] {safe(in_full(found))}"
