"""How Python text uses a key's name, and which names it puts together at run time."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from cfglint.project.python_text import PythonText

_LOOK_BACK = 60
_LOOK_AHEAD = 8
_MOST_USES = 2000
_ENDS_IN_OWNER = re.compile(rb"""(\w*)["'\])]*\.$""")
_ENDS_IN_LOOKUP = rb"""(?:[\w\])]\[|\.(?:get|pop)\(\s*|attr\([\w. ]+,\s*)["']$"""
_STARTS_WITH_IN = rb"""["'] (?:not )?in """
_KEY_LIKE_F_STRING = rb"""f["']([\w}.\[\]]*\{[\w{}.\[\]]*)["']"""
# Code that adds, tests for or rewrites a key's start or end, and the keys that it stands for.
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

    @property
    def is_touched(self) -> bool:
        return bool(self.owners or self.quoted_in)


def find_use(name: str, text: PythonText, paths: Iterable[str]) -> Use:
    owners: set[str] = set()
    quoted_in: set[str] = set()
    is_looked_up, count = False, 0
    word = re.escape(name.encode(errors="replace"))
    after_quote_or_dot = re.compile(rb"""%s(?<=["'.{-]%s)(?!\w)""" % (word, word))
    for path in text.containing(name, paths):
        source = text.source(path)
        for match in after_quote_or_dot.finditer(source):
            count += 1
            if count > _MOST_USES:  # so common a word may be used in any way
                return Use(owners, True, quoted_in)
            before = source[max(0, match.start() - _LOOK_BACK) : match.start()]
            after = source[match.end() : match.end() + _LOOK_AHEAD]
            if owner := _ENDS_IN_OWNER.search(before):
                owners.add(owner[1].decode())
            else:
                quoted_in.add(path)
                is_looked_up = is_looked_up or _is_lookup(before, after)
    return Use(owners, is_looked_up, quoted_in)


def _is_lookup(before: bytes, after: bytes) -> bool:
    return bool(re.search(_ENDS_IN_LOOKUP, before) or re.match(_STARTS_WITH_IN, after))


def built_keys(sources: Iterable[bytes]) -> re.Pattern[str] | None:
    """Matches what keys that are put together, such as `f"{split}_path"`, can become."""
    shapes = set()  # with `*` for the part that varies
    for source in sources:
        for text in re.findall(_KEY_LIKE_F_STRING, source):
            shapes.add(re.sub(r"\{[^{}]*\}", "*", text.decode()))
        for shape, pattern in _KEY_PARTS:
            shapes.update(shape.format(it.decode()) for it in re.findall(pattern, source))
    telling = sorted(it for it in shapes if re.fullmatch(r"\w*\*\w*", it) and len(it) > 3)
    return re.compile("|".join(telling).replace("*", ".+")) if telling else None
