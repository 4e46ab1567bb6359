"""The library versions that a project's requirement files allow."""

from __future__ import annotations

import os
import re
from functools import cached_property

from cfglint.project.project import Project

_LISTS = (
    r"requirements?.*\.(txt|in)|(environment|env|conda).*\.ya?ml|setup\.(py|cfg)|pyproject\.toml"
)


class Pins:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._below: dict[tuple[str, str], bool] = {}

    def allows_below(self, package: str, version: str) -> bool:
        """Whether some requirement names a release older than a version."""
        if (package, version) not in self._below:
            name = rf"(?<![\w-]){re.escape(package)}(?:\[[\w, -]*\])?"
            pins = re.findall(name + r'[ =<>~^"]+(\d{1,6}(?:\.\d{1,6})?)', self._text)
            self._below[package, version] = any(_numbers(pin) < _numbers(version) for pin in pins)
        return self._below[package, version]

    @cached_property
    def _text(self) -> str:
        paths = (p for p in self.project.files if re.fullmatch(_LISTS, os.path.basename(p)))
        return b"\n".join(map(self.project.read, paths)).decode(errors="replace")


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))
