"""Applies edits to a text, and proves with ruamel.yaml that they changed nothing else."""

from __future__ import annotations

import json
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from cfglint.findings.diagnostic import Edit
from cfglint.project.walk import is_json
from cfglint.syntax.nodes import Source
from cfglint.syntax.parse import parse_bytes

_MOST_FAILURES = 64  # each proof reads the whole file, so an unbounded search would be quadratic


class _Leaf(NamedTuple):
    """A scalar or an alias."""

    end: int
    content: tuple[object, ...]
    place: tuple[int, bool]  # its depth, and whether it is a key
    owner: int | None  # where the key that it stands under starts


class _Block:
    def __init__(self, is_mapping: bool, owner: int | None) -> None:
        self.wants_key = self.is_mapping = is_mapping
        self.owner = owner
        self.key: int | None = None
        self.names: set[object] = set()


class _Reading:
    """A text's leaves by where they start. Raises if ruamel.yaml cannot parse it."""

    def __init__(self, text: str) -> None:
        from ruamel.yaml import YAML

        self.leaves: dict[int, _Leaf] = {}
        self.flaws = 0  # repeated keys and undefined aliases
        anchors: set[str] = set()
        blocks = [_Block(False, None)]
        for event in YAML(typ="rt", pure=True).parse(text):
            kind, block = type(event).__name__, blocks[-1]
            if kind in ("MappingEndEvent", "SequenceEndEvent"):
                blocks.pop()
            if not hasattr(event, "anchor"):
                continue
            start, end, is_key = event.start_mark.index, event.end_mark.index, block.wants_key
            owner = block.key if block.is_mapping and not is_key else block.owner
            value = getattr(event, "value", None)
            if is_key:
                self.flaws += value is not None and value in block.names
                block.names.add(value)
                block.key = start
            block.wants_key = block.is_mapping and not is_key
            if kind == "AliasEvent":
                self.flaws += event.anchor not in anchors
            else:
                anchors.add(event.anchor)
            if kind in ("MappingStartEvent", "SequenceStartEvent"):
                blocks.append(_Block(kind[0] == "M", owner))
            elif start < end:
                style = getattr(event, "style", None), str(getattr(event, "tag", None))
                content = value, event.anchor, *style
                self.leaves[start] = _Leaf(end, content, (len(blocks), is_key), owner)


def applied(text: str, edits: list[Edit]) -> str:
    """The edits are in order, and do not overlap."""
    pieces: list[str] = []
    at = 0
    for edit in edits:
        pieces += text[at : edit.start], edit.text
        at = edit.end
    return "".join(pieces) + text[at:]


class Proof:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._failures = 0

    def sound(self, edits: list[Edit]) -> list[Edit]:
        """As many of the edits as can be proved together."""
        if self._before is None:
            # With nothing to compare, only edits that make the file readable are trusted.
            safe = [edit for edit in edits if edit.safe]
            return safe if safe and self._read(applied(self.source.text, safe)) else []
        # Odd spaces can hide a block's true shape, so mending them may move other values.
        spaces = [edit for edit in edits if edit.safe and _only_changes_spaces(edit)]
        after = self._read(applied(self.source.text, spaces)) if spaces else None
        if after and after.flaws <= self._before.flaws:
            return spaces
        return self._search([], edits)

    def _search(self, proved: list[Edit], edits: list[Edit]) -> list[Edit]:
        if not edits or self._failures >= _MOST_FAILURES:
            return proved
        if self._holds(proved + edits):
            return proved + edits
        self._failures += 1
        half = len(edits) // 2
        return self._search(self._search(proved, edits[:half]), edits[half:]) if half else proved

    @cached_property
    def _before(self) -> _Reading | None:
        return _reading(self.source.text)

    @cached_property
    def _loaders_before(self) -> set[str]:
        return self._loaders(self.source.text)

    def _read(self, text: str) -> _Reading | None:
        """None also if a loader that took the original refuses this."""
        return _reading(text) if self._loaders(text) >= self._loaders_before else None

    def _loaders(self, text: str) -> set[str]:
        parsed = parse_bytes(self.source.path, text.encode(errors="surrogatepass"))
        takes = {
            "cfglint": not (parsed.fault or parsed.template),
            "usual": not (parsed.fault or parsed.template or parsed.refusal),
            "json": is_json(self.source.path) and _is_json(text),
        }
        return {name for name, verdict in takes.items() if verdict}

    def _holds(self, edits: list[Edit]) -> bool:
        before, after = self._before, self._read(applied(self.source.text, edits))
        if before is None or after is None or after.flaws > before.flaws:
            return False
        shift = _Shift(edits)
        for start, leaf in before.leaves.items():
            touching = shift.touching(start, leaf.end)
            twin = after.leaves.get(shift.start(start))
            if touching:
                is_within = start <= touching[0].start and touching[-1].end <= leaf.end
                stays_one = twin and (twin.place, twin.end) == (leaf.place, shift.end(leaf.end))
                if is_within and not stays_one and not all(edit.safe for edit in touching):
                    return False
                continue
            if twin is None or (twin.content, twin.place) != (leaf.content, leaf.place):
                return False
            owner = None if leaf.owner is None else shift.start(leaf.owner)
            if twin.owner != owner:
                return False
        return True


class _Shift:
    """Where an offset of the original lies once the edits are made."""

    def __init__(self, edits: list[Edit]) -> None:
        self.edits = edits
        self.starts = [edit.start for edit in edits]
        self.ends = [edit.end for edit in edits]
        self.growth = [0, *accumulate(len(e.text) - (e.end - e.start) for e in edits)]

    def start(self, offset: int) -> int:
        done = min(bisect_right(self.ends, offset), bisect_left(self.starts, offset))
        return offset + self.growth[done]

    def end(self, offset: int) -> int:
        return offset + self.growth[bisect_right(self.ends, offset)]

    def touching(self, start: int, end: int) -> list[Edit]:
        near = self.edits[bisect_left(self.ends, start) : bisect_right(self.starts, end)]
        return [e for e in near if e.start == e.end or (e.start < end and start < e.end)]


def _reading(text: str) -> _Reading | None:
    try:
        return _Reading(text)
    except Exception:  # on odd input it raises more than its own errors
        return None


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _only_changes_spaces(edit: Edit) -> bool:
    return edit.replaced.isspace() and not edit.replaced.isascii() and set(edit.text) == {" "}
