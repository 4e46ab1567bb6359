"""A finding as it is reported: plain data, with lines and columns."""

from __future__ import annotations

from typing import NamedTuple

from cfglint.findings.finding import Finding, Fix, Severity
from cfglint.syntax.nodes import Span

_EXCERPT_WIDTH = 160
_LONGEST_MESSAGE = 1000


class Location(NamedTuple):
    """Lines and columns start at 1, columns count code points, and the end is exclusive."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str = ""
    excerpt: str = ""  # the first line, or for a long one the part from `excerpt_column` on
    excerpt_column: int = 1


class Edit(NamedTuple):
    location: Location
    start: int
    end: int
    text: str
    safe: bool
    replaced: str


class Diagnostic(NamedTuple):
    rule: str
    severity: Severity
    message: str
    help: str | None
    location: Location
    key: str
    related: tuple[Location, ...] = ()
    presets: tuple[str, ...] = ()
    edit: Edit | None = None

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same while lines move."""
        return self.location.path, self.rule, self.key

    @property
    def order(self) -> tuple[str, int, int, str, str]:
        where = self.location
        return where.path, where.line, where.column, self.rule, self.message


def locate(span: Span, message: str = "") -> Location:
    source = span.source
    line, column = source.position(span.start)
    end = source.position(min(max(span.end, span.start), len(source.text)))
    whole = source.line(line)
    skipped = 0 if column < _EXCERPT_WIDTH - 40 else column - 60
    shown = whole.part(skipped, min(skipped + _EXCERPT_WIDTH, whole.end - whole.start))
    return Location(source.path, line, column, *end, abridged(message), shown.written, skipped + 1)


def diagnose(finding: Finding, rule: str, severity: Severity, preset: str = "") -> Diagnostic:
    span, fix = finding.span, finding.fix
    return Diagnostic(
        rule,
        severity,
        abridged(finding.message),
        finding.help and abridged(finding.help),
        locate(span, finding.label),
        span.source.key_at(span.start) if finding.key is None else finding.key,
        tuple(locate(*place) for place in finding.related),
        (preset,) if preset else (),
        fix and _edit(fix),
    )


def _edit(fix: Fix) -> Edit:
    span = fix.span
    return Edit(locate(span), span.start, span.end, fix.text, fix.safe, span.written)


def abridged(text: str, longest: int = _LONGEST_MESSAGE) -> str:
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]} ... {text[-half:]}"
