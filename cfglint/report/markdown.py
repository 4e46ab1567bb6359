"""A page for a job summary or a comment."""

from __future__ import annotations

from cfglint.findings.diagnostic import Diagnostic
from cfglint.report.github import CAP, beyond_cap
from cfglint.report.markup import code, inline, page
from cfglint.report.report import Report, from_repository, in_full


def render(report: Report) -> str:
    ordered = sorted(report.diagnostics, key=lambda found: -found.severity)
    extra = beyond_cap(ordered) if report.annotated else []
    left_out = set(map(id, extra))
    lines = ["## cfglint", "", inline(report.summary), ""]
    lines += [_item(found) for found in ordered if id(found) not in left_out]
    if extra:
        reason = f"GitHub annotates only {CAP} findings of each severity. These are the rest."
        lines += ["", "### Not annotated", "", reason, "", *map(_item, extra)]
    return page(lines)


def _item(found: Diagnostic) -> str:
    where = code(f"{from_repository(found.location.path)}:{found.location.line}")
    return f"- **{found.severity}** {where} {inline(in_full(found))} ({code(found.rule)})"
