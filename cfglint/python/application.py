"""The Python of one program: the keys that it declares, and how it uses a name."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from cfglint.project.python_text import Place, PythonText
from cfglint.project.walk import ancestors
from cfglint.python.finder import git_submodules
from cfglint.python.outline import Outline
from cfglint.python.uses import Use, built_keys, find_use
from cfglint.spelling import is_typo, words

T = TypeVar("T")

_PROGRAM_MARKS = ("requirements.txt", "pyproject.toml", "setup.py", "Dockerfile")


class Application:
    """A `kind` is the name of one of the fields of `Outline`."""

    def __init__(self, home: str, outlines: dict[str, Outline], text: PythonText) -> None:
        self.home = home
        self.outlines = outlines
        self.text = text
        self._memo: dict[object, Any] = {}
        self._files: dict[str, dict[str, list[str]]] = {}
        self._names: dict[str, set[str]] = {}

    def names(self, kind: str) -> set[str]:
        """Every name under one field of the outlines."""
        if kind not in self._names:
            joined = " ".join(getattr(outline, kind) for outline in self.outlines.values())
            self._names[kind] = set(joined.split())
        return self._names[kind]

    def files(self, kind: str, name: str) -> list[str]:
        if kind not in self._files:
            index = self._files[kind] = {}
            for path, outline in self.outlines.items():
                for entry in getattr(outline, kind).split():
                    index.setdefault(entry, []).append(path)
        return self._files[kind].get(name, [])

    def ranked(self, kind: str, names: Iterable[str], near: str) -> list[tuple[str, int]]:
        """The files that have some of the names: those with most first, then the nearest."""
        counts = Counter(path for name in names for path in self.files(kind, name))
        above = [os.path.join(folder, "") for folder in ancestors(near)]
        shared = {path: sum(map(path.startswith, above)) for path in counts}
        return sorted(counts.items(), key=lambda it: (-it[1], -shared[it[0]], it))

    @cached_property
    def taken(self) -> set[str]:
        """The keys that are declared or read."""
        return self.names("fields") | self.names("flags") | self.names("reads")

    @cached_property
    def known(self) -> set[str]:
        return self.taken | self.names("writes")

    def remembered(self, key: object, make: Callable[[], T]) -> T:
        """Keeps something that is derived from these files, for the next config."""
        if key not in self._memo:
            self._memo[key] = make()
        return cast(T, self._memo[key])

    def has(self, trait: str) -> bool:
        return trait in self.names("traits")

    @cached_property
    def stands_alone(self) -> bool:
        """Whether this is one of a repository's programs, and loads configs by itself."""
        if self.home == self.text.project.root or not (self.has("pyyaml") or self.has("converts")):
            return False
        return any(os.path.exists(os.path.join(self.home, name)) for name in _PROGRAM_MARKS)

    @cached_property
    def is_launched_here(self) -> bool:
        """Whether a script in the folder itself loads a config by name."""
        beside = (it for path, it in self.outlines.items() if os.path.dirname(path) == self.home)
        return any(it.configs and {"pyyaml", "converts"} & set(it.traits.split()) for it in beside)

    @cached_property
    def imports_submodule(self) -> bool:
        """Whether part of the program lies in another repository, whose Python is not read."""
        folders = self.text.project.shared(git_submodules)
        parts = {word for folder in folders for word in words(os.path.basename(folder))}
        return any(package.lower() in parts for package in self.imported_packages)

    @cached_property
    def imported_packages(self) -> set[str]:
        return {name.partition(".")[0] for name in self.names("imports")}

    def mentions(self, name: str) -> bool:
        """Unless the program stands alone, any Python in the project may be part of it."""
        if not self.text.mentions(name):
            return False
        if not self.stands_alone or "-" in name:
            return True
        return bool(self.containing(name) or self.containing(name.replace("_", "-")))

    def near_misses(self, name: str) -> list[str]:
        """The keys that are taken and that a name is one slip away from."""
        lengths = range(len(name) - 1, len(name) + 2)
        near = (it for length in lengths for it in self._by_shape.get((name[:1], length), ()))
        return sorted(it for it in near if len(set(it) ^ set(name)) < 3 and is_typo(name, it))

    @cached_property
    def _by_shape(self) -> dict[tuple[str, int], list[str]]:
        shapes: dict[tuple[str, int], list[str]] = {}
        for name in self.taken:
            shapes.setdefault((name[0], len(name)), []).append(name)
        return shapes

    def containing(self, text: str) -> list[str]:
        return self.text.containing(text, self.outlines)

    def search(self, needle: str, pattern: str) -> Place | None:
        """The first place that matches, among the files that hold `needle`."""
        search = partial(self.text.search, needle, pattern, self.outlines)
        return self.remembered((needle, pattern), search)

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        stems: dict[str, list[str]] = {}
        for path in self.outlines:
            stems.setdefault(os.path.basename(path)[:-3], []).append(path)
        return stems

    def use(self, name: str) -> Use:
        return self.remembered(("use", name), partial(find_use, name, self.text, self.outlines))

    def may_build(self, name: str) -> bool:
        """Whether the code puts keys together in a way that can give this one."""
        return bool(self._built_keys and self._built_keys.fullmatch(name))

    @cached_property
    def _built_keys(self) -> re.Pattern[str] | None:
        return built_keys(map(self.text.source, self.outlines))
