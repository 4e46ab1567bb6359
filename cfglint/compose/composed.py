"""What composing one file gives."""

from __future__ import annotations

from typing import NamedTuple

from cfglint.compose.values import Value
from cfglint.dialects.dialect import Dialect
from cfglint.findings.finding import Finding


class Composed(NamedTuple):
    """One thing that somebody would launch, or a part of one."""

    path: str
    preset: str  # empty for a whole file
    root: Value
    dialect: Dialect
    complete: bool  # no other file adds keys, so a missing key has its default
    closed: bool = False  # OmegaConf reads it, and all that it can refer to is here


class Composition:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.configs: list[Composed] = []
        self.faults: list[tuple[str, Finding]] = []  # each with the id of its rule
        self.includes: set[str] = set()  # the other files that it was built from
