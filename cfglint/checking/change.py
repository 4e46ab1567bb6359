"""What a rule sees of a config that also stood in an earlier revision."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from cfglint.checking.config import Config
from cfglint.checking.file import File

Earlier = Callable[[str], "File | None"]  # a path's file as it was


class Change(NamedTuple):
    before: Config
    after: Config


def changes(before: File | None, after: File) -> list[Change]:
    """Presets are paired by name, and a file's documents by their order."""
    earlier: dict[str, list[Config]] = {}
    for config in reversed(before.configs) if before else ():
        earlier.setdefault(config.preset, []).append(config)
    return [
        Change(earlier[config.preset].pop(), config)
        for config in after.configs
        if earlier.get(config.preset)
    ]
