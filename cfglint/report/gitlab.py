"""GitLab's Code Quality report."""

from __future__ import annotations

from cfglint.findings.finding import Severity
from cfglint.report.fingerprints import fingerprinted
from cfglint.report.report import Report, from_repository, in_full
from cfglint.report.safe import safe, safe_json

_LEVELS = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.NOTE: "info"}


def render(report: Report) -> str:
    return safe_json(
        [
            {
                "description": safe(f"{found.rule}: {in_full(found)}"),
                "check_name": found.rule,
                "fingerprint": fingerprint,
                "severity": _LEVELS[found.severity],
                "location": {
                    "path": from_repository(found.location.path),
                    "lines": {"begin": found.location.line},
                },
            }
            for found, fingerprint in fingerprinted(report.diagnostics)
        ]
    )
