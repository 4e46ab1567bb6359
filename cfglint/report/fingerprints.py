"""Names for findings that last while lines move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from cfglint.findings.diagnostic import Diagnostic
from cfglint.report.report import from_repository


def fingerprinted(diagnostics: list[Diagnostic]) -> Iterator[tuple[Diagnostic, str]]:
    seen: Counter[tuple[str, str, str]] = Counter()
    for found in diagnostics:
        seen[found.identity] += 1
        parts = found.rule, from_repository(found.location.path), found.key, seen[found.identity]
        yield found, sha256(ascii(parts).encode()).hexdigest()[:32]
