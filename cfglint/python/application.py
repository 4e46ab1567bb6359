"""The Python of one program: the keys that it declares, and how it uses a name."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from cfglint.project.python_text import PythonText
from cfglint.project.walk import ancestors
from cfglint.python.outline import Outline
from cfglint.spelling import is_typo, words

T = TypeVar("T")

_LOOK_BACK = 60
_MOST_USES = 2000
_PROGRAM_MARKS = ("requirements.txt", "pyproject.toml", "setup.py", "Dockerfile")
_ATTRIBUTE = re.compile(rb"""(\w*)["'\])]*\.$""")
# Code that adds, tests for or rewrites a key's start or end.
_KEY_PARTS = (
    ("*{}", rb"""\+ ["'](_\w+)["']"""),
    ("*{}", rb"""with\(["'](_\w+)["']"""),
    ("*{}", rb"""(?:key|name)\.replace\(["'](\w{5,})["']"""),
    ("{}*", rb"""with\(["'](\w+_)["']"""),
    ("{}*", rb"""\[["'](\w+_)["'] \+"""),
)


class Use(NamedTuple):
    """How a name is used. An owner is what stands before it: the `model` of `cfg.model.depth`."""

    owners: set[str]
    is_looked_up: bool  # as a string: `x["name"]`, `x.get("name")`, `"name" in x`
    quoted_in: set[str]
    place: list[Any] | None  # the first use

    @property
    def is_touched(self) -> bool:
        return bool(self.owners or self.quoted_in)


class Application:
    def __init__(self, home: str, outlines: dict[str, Outline], text: PythonText) -> None:
        self.home = home
        self.outlines = outlines
        self.text = text
        self._memo: dict[object, Any] = {}
        self._files: dict[str, dict[str, list[str]]] = {}
        self._names: dict[str, set[str]] = {}
        self._uses: dict[str, Use] = {}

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
        project = self.text.project
        listing = project.read(os.path.join(project.root, ".gitmodules")).decode(errors="replace")
        paths = re.findall(r"(?m)^\s*path\s*=\s*(\S+)", listing)
        parts = {word for path in paths for word in words(os.path.basename(path))}
        return any(name.partition(".")[0].lower() in parts for name in self.names("imports"))

    def mentions(self, name: str) -> bool:
        """Unless the program stands alone, any Python in the project may be part of it."""
        if not self.text.mentions(name):
            return False
        word = name.lstrip("-").replace("-", "_")
        is_apart = self.stands_alone and word == name
        return not is_apart or bool(
            self.containing(name) or self.containing(name.replace("_", "-"))
        )

    def unpacks(self, path: tuple[str, ...]) -> bool:
        """Whether the block at the end of a path is passed on with `**`."""
        is_vague = path[-1:] in (("config",), ("cfg",), ("params",), ("args",))
        name = r"\W+".join(map(re.escape, path[-2 if is_vague else -1 :]))
        pattern = rf"""\*\*[\w.(\["'\]]*\b{name}\w*["'\])]*[,)}}\s]"""
        return bool(path and self.search(path[-1], pattern))

    def leaves_as_text(self, key: str) -> bool:
        """Whether configs are read by plain PyYAML, and nothing makes a number of this key."""
        if not self.has("pyyaml") or self.has("converts"):
            return False
        name = re.escape(key.replace("-", "_"))
        converted = rf"""(?:float|eval)\(\s*[\w.\["'\]]*(?:\.get\(["'])?\b{name}\b"""
        loaders = map(self.text.source, self.files("traits", "pyyaml"))
        converts_all = any(
            re.search(rb"float\((?:v|x|val|value|\w+\[k\w*\])\)", it) for it in loaders
        )
        return not converts_all and not self.search(key, converted)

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

    def search(self, needle: str, pattern: str) -> list[Any] | None:
        """The first place that matches, among the files that hold `needle`."""
        return self.remembered((needle, pattern), lambda: self._search(needle, pattern))

    def _search(self, needle: str, pattern: str) -> list[Any] | None:
        for path in self.containing(needle):
            if match := re.search(pattern.encode(errors="replace"), self.text.source(path)):
                return self._place(path, match.start())
        return None

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        stems: dict[str, list[str]] = {}
        for path in self.outlines:
            stems.setdefault(os.path.basename(path)[:-3], []).append(path)
        return stems

    def use(self, name: str) -> Use:
        if name not in self._uses:
            self._uses[name] = self._find_use(name)
        return self._uses[name]

    def _find_use(self, name: str) -> Use:
        owners: set[str] = set()
        quoted_in: set[str] = set()
        is_looked_up, place = False, None
        word = re.escape(name.encode(errors="replace"))
        pattern = re.compile(rb"""%s(?<=["'.{-]%s)(?!\w)""" % (word, word))
        budget = _MOST_USES
        for path in self.containing(name):
            source = self.text.source(path)
            for match in pattern.finditer(source):
                if (budget := budget - 1) < 0:  # so common a word may be used in any way
                    return Use(owners, True, quoted_in, place)
                before = source[max(0, match.start() - _LOOK_BACK) : match.start()]
                after = source[match.end() : match.end() + 8]
                if attribute := _ATTRIBUTE.search(before):
                    owners.add(attribute[1].decode())
                else:
                    quoted_in.add(path)
                    is_looked_up = is_looked_up or _is_lookup(before, after)
                place = place or self._place(path, match.start())
        return Use(owners, is_looked_up, quoted_in, place)

    def _place(self, path: str, offset: int) -> list[Any]:
        return [path, self.text.source(path).count(b"\n", 0, offset) + 1]

    @cached_property
    def _built_keys(self) -> re.Pattern[str] | None:
        """Matches what keys that are put together, such as `f"{split}_path"`, can become."""
        shapes = set()
        for source in map(self.text.source, self.outlines):
            for text in re.findall(rb"""f["']([\w{}.\[\]]*\{[\w{}.\[\]]*)["']""", source):
                shapes.add(re.sub(r"\{[^{}]*\}", "*", text.decode()))
            for shape, pattern in _KEY_PARTS:
                shapes.update(shape.format(it.decode()) for it in re.findall(pattern, source))
        telling = sorted(it for it in shapes if re.fullmatch(r"\w*\*\w*", it) and len(it) > 3)
        return re.compile("|".join(telling).replace("*", ".+")) if telling else None

    def may_build(self, name: str) -> bool:
        return bool(self._built_keys and self._built_keys.fullmatch(name))


def _is_lookup(before: bytes, after: bytes) -> bool:
    opens = re.search(rb"""(?:[\w\])]\[|\.(?:get|pop)\(\s*|attr\([\w. ]+,\s*)["']$""", before)
    return bool(opens or re.match(rb"""["'] (?:not )?in """, after))
