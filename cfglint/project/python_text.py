"""Searches the project's Python as plain text, which is far cheaper than parsing it."""

from __future__ import annotations

import re
from functools import cached_property

from cfglint.project.project import Project

_SEARCHES_BEFORE_INDEX = 100


class PythonText:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._mentioned: dict[str, bool] = {}

    @cached_property
    def sources(self) -> dict[str, bytes]:
        return {
            path: self.project.read(path) for path in self.project.files if path.endswith(".py")
        }

    def containing(self, text: str) -> list[str]:
        needle = text.encode(errors="replace")
        return [path for path, source in self.sources.items() if needle in source]

    def mentions(self, name: str) -> bool:
        """Whether a name occurs as a whole word, so that some code may read it."""
        if name not in self._mentioned:
            self._mentioned[name] = self._search(name.lstrip("-").encode(errors="replace"))
        return self._mentioned[name]

    def _search(self, name: bytes) -> bool:
        spellings = {name, name.replace(b"-", b"_"), b"--" + name.replace(b"_", b"-")}
        if len(self._mentioned) > _SEARCHES_BEFORE_INDEX and re.fullmatch(rb"[\w-]+", name):
            return not spellings.isdisjoint(self._words)
        return any(
            re.search(rb"%s(?<!\w%s)(?!\w)" % ((re.escape(spelling),) * 2), source)
            for spelling in spellings
            for source in self.sources.values()
            if spelling in source
        )

    @cached_property
    def _words(self) -> set[bytes]:
        found: set[bytes] = set()
        for source in self.sources.values():
            found.update(re.findall(rb"\w+", source), re.findall(rb"--[\w-]+|\w+(?:-\w+)+", source))
        return found
