"""Fits a declaration's schema to one config, so that it rejects only what does harm."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property

from cfglint.compose.values import Value
from cfglint.python.binding import Binder, is_for_loader, reference_key
from cfglint.python.bystanders import Bystanders
from cfglint.python.parts import Json, types_of
from cfglint.python.tolerance import ENFORCING, tolerated
from cfglint.spelling import is_typo, words
from cfglint.syntax.nodes import Mapping, Scalar, Sequence
from cfglint.syntax.scalars import is_unread_exponent

_CONFIG_LIKE = re.compile(r"(?i)cfg|conf|arg|opt|param|setting|^hp|^c$")
_MOST_STRAYS = 60  # more are entries of a table, and not options
_MAKES_NONE = r"""lower\(\) (?:==|in) [(\[]?["']none["']|\b(?:v|val|value) == ["']None["']"""
_KEPT = ("x-source", "default")


class Trust(IntEnum):
    """How sure it is that a config belongs to a declaration, and so what may be reported."""

    WEAK = 1  # near misses
    LIKELY = 2  # also keys that no code mentions, and values that the loader refuses
    SURE = 3  # also keys that code elsewhere has a use for, and values that do harm later


class Tailor:
    def __init__(self, binder: Binder, declared: Json, trust: Trust) -> None:
        self.binder = binder
        self.application = binder.application
        self.declared = declared
        self.trust = trust
        self.bystanders = binder.application.text.project.shared(Bystanders)

    def fitted(self, value: Value, part: Json, family: str = "") -> Json:
        node = value.node
        if reference_key(node):
            return {}  # the object's signature judges these keys
        if isinstance(node, Mapping) and "properties" in part:
            return self.block(value, part)
        if not part.get("type") or (isinstance(node, Scalar) and _plainly_fits(value, part)):
            return part
        is_judged = self.trust >= (Trust.LIKELY if family in ENFORCING else Trust.SURE)
        if is_judged and not self._converts(value, family):
            return part | {"x-converts": False}
        if not is_judged or tolerated(value, part, family) or self._is_handled(value, part, family):
            return {name: part[name] for name in _KEPT if name in part}
        if isinstance(node, Sequence) and "items" in part:
            items = part["items"]
            for item in value.children:
                items = self.fitted(item, items, family)
            return part | {"items": items}
        return part | {"x-converts": True}

    def block(self, value: Value, part: Json) -> Json:
        block: Json = part | {"properties": dict(part["properties"])}
        properties, family = block["properties"], part.get("x-family", "")
        if self._is_open(value, part):
            block.pop("additionalProperties", None)
            block["x-strays"] = "typos"
        elif "additionalProperties" not in block:
            block.setdefault("x-strays", "ignored")
        names = (child.name.replace("-", "_") for child in value.children)
        is_data = sum(name not in properties for name in names) > _MOST_STRAYS
        for child in value.children:
            name = child.name.replace("-", "_")
            spelling = child.name if child.name in properties else name
            if spelling in properties and (spelling == child.name or self._takes_dashes(family)):
                fitted = self.fitted(child, properties[spelling], family)
                properties[spelling] = properties[child.name] = fitted
            elif is_data or self.excuses(child, block):
                properties[child.name] = {}
        if block.pop("x-stood-in", False) and self.trust > Trust.WEAK:
            # What is known of the library may be out of date, so a stray must resemble a key.
            strays = [it.name for it in value.children if it.name not in properties]
            properties |= {name: {} for name in strays if not _is_akin(name, part["properties"])}
            block["x-strays"] = "ignored"
        if required := block.pop("required", None):
            block["required"] = self.demanded(value, required)
        return block

    def excuses(self, stray: Value, block: Json) -> bool:
        """Whether a key that is not declared may be used all the same."""
        return (
            is_for_loader(stray.name) or self._is_used(stray, block) or self.bystanders.use(stray)
        )

    def _is_used(self, stray: Value, block: Json) -> bool:
        name = stray.name.replace("-", "_")
        if block.get("x-family") == "yacs" and "additionalProperties" in block:
            return "." in name or self._is_added_elsewhere(stray)
        application = self.application
        if name in block["properties"]:  # only its dashes are wrong
            return bool(application.use(stray.name).quoted_in)
        if "." in name or any(key.startswith(name + ".") for key in block["properties"]):
            return True  # a path, for a loader that nests or flattens keys
        if block.get("x-family") == "argparse" and self._abbreviates(name, block):
            return True
        if self._is_read(name, stray, block) or application.may_build(name):
            return True
        if (
            stray.is_mapping
            and len(stray.children) > 1
            and all(it.is_mapping for it in stray.children)
        ):
            return name not in self._declared_below  # a table for other configs to draw on
        around = stray.parent and stray.parent.node
        return isinstance(around, Mapping) and self.binder.has_rival(around, name)

    def _is_read(self, name: str, stray: Value, block: Json) -> bool:
        """The surer it is that the block has no room for a key, the more exact a read must be."""
        application, family = self.application, block.get("x-family")
        is_open = block.get("x-strays") == "typos"
        is_top = block["x-source"] == self.declared["x-source"]
        has_no_home = is_open or (is_top and name not in self._declared_below)
        if has_no_home and name in application.taken:
            return True
        if (self.trust < Trust.SURE or family == "dict") and application.mentions(name):
            return True
        use = application.use(name)
        if has_no_home and (use.quoted_in or (use.owners and (is_open or family == "argparse"))):
            return True
        return (
            use.is_looked_up
            or block["x-source"][0] in use.quoted_in
            or (stray.parent is not None and stray.parent.name in use.owners - {""})
            or (is_top and any(map(_CONFIG_LIKE.search, use.owners - self._declared_below)))
        )

    def demanded(self, value: Value, required: list[str]) -> list[str]:
        """The required keys that nothing but the config can supply."""
        missing = [name for name in required if value.child(name) is None]
        is_fragment = 3 * len(missing) > len(required)
        if self.trust < Trust.SURE or is_fragment or self.application.has("overrides"):
            return []
        supplied = self.application.names("writes") | self.application.names("flags")
        return [
            name
            for name in required
            if name not in missing
            or not (
                name in supplied
                or self.application.search(f"{name}=", rf"\b{name}=(?![\w.]*\b{name}\b)")
            )
        ]

    def _is_open(self, block: Value, part: Json) -> bool:
        family = part.get("x-family")
        if family == "yacs":
            is_ours = part["x-source"][0] in self.application.outlines
            return self._has_open_tree or (not is_ours and self._is_extended_elsewhere)
        # A class that only lists the usual arguments of a call does not limit them.
        is_unpacked = family in ("dataclass", "dict") and self.trust < Trust.SURE
        return self.trust is Trust.WEAK or (is_unpacked and self.application.unpacks(block.names))

    def _is_added_elsewhere(self, stray: Value) -> bool:
        """Whether any file adds the key to a tree; imports do not always show which are used."""
        text, path = self.application.text, ".".join(stray.names[-2:])
        assigned = rb"%s =[^=]" % re.escape(path.encode(errors="replace"))
        return any(re.search(assigned, text.source(it)) for it in text.containing(path))

    def _abbreviates(self, name: str, block: Json) -> bool:
        """Where keys are turned into flags, argparse takes the start of one."""
        is_as_flags = not self.application.has("set_defaults")
        return is_as_flags and sum(key.startswith(name) for key in block["properties"]) == 1

    def _takes_dashes(self, family: str) -> bool:
        if family == "argparse" and not self.application.has("set_defaults"):
            return True
        return bool(self.application.search("replace(", r"""replace\(\s*["']-["'],\s*["']_["']"""))

    def _is_handled(self, value: Value, part: Json, family: str) -> bool:
        """Whether the code knows of text that an unenforced annotation does not allow."""
        text, application = value.text, self.application
        if text in ("None", "none") and application.search("one", _MAKES_NONE):
            return True
        if "enum" not in part and family == "pydantic" and self._is_rewritten(value.name, part):
            return True
        if text is None or value.number is not None or family in ENFORCING:
            return False
        name, text = re.escape(value.name), re.escape(text)
        pattern = rf"""{name}\b.{{0,40}}(?:["']{text}["']|, str\b|\.split\()|eval\(.*\b{name}\b"""
        return bool(self.application.search(value.name, pattern))

    def _is_rewritten(self, name: str, part: Json) -> bool:
        """Whether the code that loads configs singles the key out, before its type is checked."""
        files = self.application.files
        loaders = {*files("traits", "pyyaml"), *files("traits", "converts")} - {
            part.get("x-source", [""])[0]
        }
        return not loaders.isdisjoint(self.application.use(name).quoted_in)

    def _converts(self, value: Value, family: str) -> bool:
        """False only if text that spells a number surely reaches the program as text."""
        application, node = self.application, value.node
        if not isinstance(node, Scalar) or not is_unread_exponent(node):
            return True
        if family == "argparse":
            unconverted = "namespace" in self._traits and "set_defaults" not in self._traits
        else:
            unconverted = family in ("dataclass", "signature")
        return not (unconverted and application.leaves_as_text(value.name))

    @cached_property
    def _traits(self) -> set[str]:
        """Those of the files that hold the declaration."""
        parts = self.declared["properties"].values()
        paths = {part["x-source"][0] for part in parts if "x-source" in part}
        outlines = filter(None, map(self.application.outlines.get, paths))
        return {trait for outline in outlines for trait in outline.traits.split()}

    @cached_property
    def _has_open_tree(self) -> bool:
        return bool(self.application.search("set_new_allowed", r"set_new_allowed\(True"))

    @cached_property
    def _is_extended_elsewhere(self) -> bool:
        """Whether a function that is not the project's own is called to add keys to the tree."""
        text = b"".join(map(self.application.text.source, self.application.containing("add_")))
        called = set(re.findall(rb"add_\w+\((?=cfg\)|_C\)|config\))", text))
        return any(b"def " + name not in text for name in called)

    @cached_property
    def _declared_below(self) -> set[str]:
        """The keys of the declaration's inner blocks, and those blocks' names."""
        names: set[str] = set()
        blocks, seen = [self.declared], set()
        for block in blocks:
            for name, part in block["properties"].items():
                if "properties" in part and id(part) not in seen:
                    seen.add(id(part))
                    blocks.append(part)
                    names |= {name, *part["properties"]}
        return names


def _is_akin(name: str, declared: Iterable[str]) -> bool:
    """Whether a declared key is one slip, or one word, away."""
    ours = set(words(name))
    apart = (ours ^ set(words(key)) for key in declared if len(ours & set(words(key))) > 1)
    return any(len(it) == 1 for it in apart) or any(is_typo(name, key) for key in declared)


def _plainly_fits(value: Value, part: Json) -> bool:
    kinds = {bool: "boolean", int: "integer", float: "number", str: "string"}
    fits = kinds.get(type(value.data)) in types_of(part)
    is_doubtful = isinstance(value.node, Scalar) and is_unread_exponent(value.node)
    return fits and not is_doubtful and value.data in part.get("enum", [value.data])
