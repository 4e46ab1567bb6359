"""The readable report: each finding with its lines of source."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from itertools import groupby

from cfglint.findings.diagnostic import Diagnostic, Location
from cfglint.findings.finding import Severity
from cfglint.report.report import Report, from_here
from cfglint.report.safe import safe
from cfglint.spelling import listed

_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.NOTE: "1;36"}
_BOLD, _BLUE = "1", "1;34"
_MOST_RELATED = 6


def render(report: Report) -> str:
    pages = ["\n".join(_Page(found, report.colour).lines()) for found in report.diagnostics]
    return "\n\n".join([*pages, report.summary]) + "\n"


class _Page:
    def __init__(self, diagnostic: Diagnostic, colour: bool) -> None:
        self.diagnostic = diagnostic
        self.colour = colour
        self.places = [diagnostic.location, *diagnostic.related[:_MOST_RELATED]]
        self.margin = " " * len(str(max(place.line for place in self.places)))

    def lines(self) -> Iterator[str]:
        found = self.diagnostic
        title = self._paint(f"{found.severity}[{found.rule}]", _COLOURS[found.severity])
        yield title + self._paint(f": {safe(found.message)}", _BOLD)
        for path in dict.fromkeys(place.path for place in self.places):
            yield from self._excerpt([place for place in self.places if place.path == path])
        if found.help:
            yield f"{self.margin} {self._paint('= help:', _BLUE)} {safe(found.help)}"

    def _excerpt(self, places: list[Location]) -> Iterator[str]:
        first, presets = places[0], self.diagnostic.presets
        is_main = first is self.diagnostic.location
        named = f" ({listed(presets, most=4)})" if presets and is_main else ""
        heading = safe(f"{from_here(first.path)}:{first.line}:{first.column}{named}")
        yield f"{self.margin}{self._paint('-->', _BLUE)} {heading}"
        if not any(place.excerpt for place in places):
            return
        bar = self._paint(f"{self.margin} |", _BLUE)
        yield bar
        ordered = sorted(places, key=lambda place: (place.line, place.column))
        for (line, _), group in groupby(ordered, lambda place: (place.line, place.excerpt_column)):
            on_line = list(group)
            number = self._paint(f"{line:>{len(self.margin)}} |", _BLUE)
            yield f"{number} {safe(on_line[0].excerpt)}".rstrip()
            yield from (f"{bar} {self._underline(place)}" for place in on_line)

    def _underline(self, place: Location) -> str:
        start = place.column - place.excerpt_column
        end = place.end_column - place.excerpt_column if place.end_line == place.line else None
        indent = _width(place.excerpt[:start])
        length = max(_width(place.excerpt[:end]) - indent, 1)
        is_main = place is self.diagnostic.location
        marks = f"{('^' if is_main else '-') * length} {safe(place.message)}".rstrip()
        colour = _COLOURS[self.diagnostic.severity] if is_main else _BLUE
        return " " * indent + self._paint(marks, colour)

    def _paint(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text


def _width(text: str) -> int:
    """The terminal cells that text takes once it is made safe."""
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in safe(text)
    )
