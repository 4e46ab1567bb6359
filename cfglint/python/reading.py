"""The schema of a config that nothing declares: the keys that the code reads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from cfglint.compose.values import Value
from cfglint.dialects import data
from cfglint.python.application import Application
from cfglint.python.binding import is_for_loader, reference_key
from cfglint.python.bystanders import Bystanders
from cfglint.python.parts import Json
from cfglint.spelling import normal
from cfglint.syntax.nodes import Mapping, Scalar
from cfglint.syntax.scalars import is_unread_exponent

_FEWEST_READ = 5
_READ_SHARE = 0.8
_MOST_STRAYS = 200
_LONG_NAME = 12
_CONFIG = r"(?:cfg|conf|config|hparams|args|opt)"
_HANDS_ON = rb"(?:\*\*|from_dict\()\s*(?:[\w.]+\(\s*)?(?:self\.)?_?(?:cfg|conf|config)\s*[,)]"
# The config is turned into a dictionary, and sifted for the parameters of some callable.
_SIFTS = rf"(?:to_container|vars|dict)\({_CONFIG}\b(?:.*\n){{1,6}}.*signature\("
_KNOWS_NONE = r"""["'][Nn]one["']|\beval\(\w|literal_eval"""


class Reading:
    """`share` is how much of the whole config the code knows; `scripts` are those that load it."""

    def __init__(self, application: Application, path: str, share: float, scripts: list[str]):
        self.application = application
        self.path = path
        self.share = share
        self.scripts = scripts
        self.bystanders = application.text.project.shared(Bystanders)

    def block(self, value: Value, *, is_top: bool = False) -> Json:
        """Every key is listed but those that surely nothing reads."""
        children = [child for child in value.children if not is_for_loader(child.name)]
        properties: Json = {child.name: {} for child in value.children}
        block: Json = {"properties": properties, "title": "the project's Python"}
        if key := reference_key(value.node):
            # These are arguments, for a signature to judge; what is nested may be plain data.
            target = value.child(key)
            kind = data.load("python")["references"][key]
            if "arguments" in kind or not self._is_ours(str(target).partition(".")[0]):
                return block
            children = [child for child in children if child.is_mapping]
        read = [it.name for it in children if self._is_taken(it.name, is_top)]
        for child in children:
            if isinstance(child.node, Mapping):
                properties[child.name] = self.block(child)
            elif self.share >= _READ_SHARE and self._is_written_here(child):
                properties[child.name] = self._text_by_mistake(child)
        for stray, meant in () if key else self._strays(value, children, read, is_top):
            del properties[stray.name]
            block |= {"x-strays": "ignored", "x-source": self._place(meant or read[0], read)}
            if meant:
                properties[meant] = {"x-source": block["x-source"]}
        return block

    def _strays(
        self, block: Value, children: list[Value], read: list[str], is_top: bool
    ) -> Iterator[tuple[Value, str | None]]:
        """The keys that nothing reads, each with the key that it is one slip from."""
        taken = set(read)
        own = [child for child in children if self._is_written_here(child)]
        others = [child for child in own if child.name not in taken]
        is_known = 2 * len(read) >= len(children) - 1
        if not others or not is_known or len(others) > _MOST_STRAYS:
            return
        is_read_whole = self._is_read_whole(block, read, children)
        written = {normal(child.name) for child in own}
        for child in others:
            meant = self._meant(child.name, read, written)
            # Flags are often generated, a whole block is often a library's, and null does no harm.
            is_plain = not (child.name.startswith("-") or child.is_mapping or child.data is None)
            is_suspect = meant or (is_read_whole and is_plain)
            if is_suspect and self._is_unread(child, is_top):
                yield child, meant

    def _text_by_mistake(self, value: Value) -> Json:
        """The type of a `1e-4` or a `None` that the code gets as text, and takes for more."""
        node, application, name = value.node, self.application, re.escape(value.name)
        if not isinstance(node, Scalar) or not node.plain:
            return {}
        read = rf"""(?:\[["']{name}["']\]|\.{name}\b)"""
        if is_unread_exponent(node) and application.leaves_as_text(value.name):
            place = application.search(
                value.name, rf"""\b(?:lr|{name})=[\w.\[\]"']+{read}\s*[,)]"""
            )
            return {"type": "number", "x-converts": False, "x-source": place} if place else {}
        if node.text == "None" == value.text and not application.search("one", _KNOWS_NONE):
            above = re.escape(value.parent.name) if value.parent else ""
            owner = rf"""\b{above}["'\]]*""" if above else _CONFIG
            place = application.search(value.name, rf"{owner}{read} is (?:not )?None")
            return {"type": "null", "x-source": place} if place else {}
        return {}

    def _is_ours(self, package: str) -> bool:
        start = len(self.application.text.project.root)
        paths = (path[start:-3] for path in self.application.outlines)
        names = (name for path in paths for name in path.split(os.sep))
        return package in self.application.remembered("packages", lambda: set(names))

    def _is_taken(self, name: str, is_top: bool) -> bool:
        by_name = is_top and self._scripts_read_by_name
        taken = self.application.names("reads") if by_name else self.application.taken
        return name in taken or name.lstrip("-").replace("-", "_") in taken

    def _is_written_here(self, value: Value) -> bool:
        return value.key is not None and value.key.source.path == self.path

    def _meant(self, stray: str, read: list[str], written: set[str]) -> str | None:
        """A key one slip away that is read beside the siblings, or is too long to be chance."""
        application, plain = self.application, stray.lstrip("-").replace("-", "_")
        for name in application.near_misses(plain):
            readers = set(application.files("reads", name) + application.files("fields", name))
            beside = sum(
                not readers.isdisjoint(application.files(kind, sibling))
                for sibling in read
                for kind in ("reads", "fields")
            )
            stems = {re.sub(r"s(?=_|$)|_", "", it.lower()) for it in (name, plain)}
            is_distinct = len(name) >= _LONG_NAME and len(stems) > 1
            if normal(name) not in written and (is_distinct or beside >= max(2, len(read) / 2)):
                return "--" + name.replace("_", "-") if stray.startswith("--") else name
        return None

    def _is_read_whole(self, block: Value, read: list[str], children: list[Value]) -> bool:
        """Whether the code takes this block's keys one by one, rather than handing it on."""
        if self.share < _READ_SHARE or len(read) < max(_FEWEST_READ, _READ_SHARE * len(children)):
            return False
        application = self.application
        readers = (path for path, _ in application.ranked("reads", read, self.path)[:2])
        hands_on = any(re.search(_HANDS_ON, application.text.source(path)) for path in readers)
        if not block.parent and application.search("signature(", _SIFTS):
            return False
        return not hands_on and not application.unpacks(block.names)

    def _is_unread(self, stray: Value, is_top: bool) -> bool:
        name = stray.name
        if not re.fullmatch(r"-*[A-Za-z][\w:-]+", name):
            return False
        if is_top and self._scripts_read_by_name:
            is_flag = name in self.application.names("flags")
            is_used = is_flag or self.application.use(name).is_touched
        else:
            is_used = any(map(self.application.mentions, {name, name.lower()}))
        return not (
            is_used
            or self.bystanders.use(stray)
            or self.bystanders.scripts_mention(name)
            or self.application.may_build(name)
            or name in self._library_keys
        )

    @property
    def _library_keys(self) -> set[str]:
        """Those of the trainers that the program imports, to which it may pass them unnamed."""

        def gather() -> set[str]:
            imported = {name.partition(".")[0] for name in self.application.names("imports")}
            known = data.load("python")["library_keys"]
            blocks = [data.load(f"keys/{known[library]}") for library in imported & set(known)]
            for block in blocks:
                blocks += block.get("properties", {}).values()
            return {name for block in blocks for name in block.get("properties", ())}

        return self.application.remembered("library keys", gather)

    @cached_property
    def _scripts_read_by_name(self) -> bool:
        """Then a parameter that happens to have a key's name does not read it."""
        unpacked = (
            rb"\*\*(?:self\.)?_?(?:cfg|conf|config)\s*[,)]|instantiate\((?:cfg|config)\s*[,)]"
        )
        sources = map(self.application.text.source, self.scripts)
        return bool(self.scripts) and not any(re.search(unpacked, it) for it in sources)

    def _place(self, name: str, read: list[str]) -> list[Any]:
        """Where the file that reads most of the block reads one of its keys."""
        name = name.lstrip("-").replace("-", "_")
        ranked = self.application.ranked("reads", [*read, *[name] * len(read)], self.path)
        path = ranked[0][0] if ranked else next(iter(self.application.outlines))
        source = self.application.text.source(path)
        match = re.search(rb"""[."']%s\b""" % re.escape(name.encode()), source)
        return [path, source.count(b"\n", 0, match.start() if match else 0) + 1]
