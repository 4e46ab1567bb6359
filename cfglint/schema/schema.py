"""A JSON Schema and where it came from. docs/schemas.md lists the `x-` annotations."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cached_property
from typing import Any

from cfglint.python.parts import Json
from cfglint.spelling import Names
from cfglint.syntax.nodes import Span

BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_MOST_HOPS = 20
_DEFINITIONS = ("$defs", "definitions")
_ANNOTATIONS = frozenset(
    ("title", "description", "default", "examples", "$schema", "$defs", "definitions", "$comment")
)
_PLAIN = frozenset(
    ("type", "properties", "additionalProperties", "required", "items", "enum", *BOUNDS)
)


def keywords(part: Json) -> set[str]:
    """What a part asserts, without its annotations."""
    return {name for name in part if name not in _ANNOTATIONS and name[:2] != "x-"}


class SchemaError(Exception):
    """The schema itself is missing or unusable."""


class Schema:
    """`kind` is `user`, `code`, `defaults` or `shipped`; messages name its `origin`."""

    def __init__(
        self,
        document: Json,
        kind: str,
        origin: str,
        *,
        locate: Callable[[Any], Span | None] | None = None,
        retrieve: Callable[[str], Any] | None = None,
    ) -> None:
        self.document = document
        self.kind = kind
        self.origin = origin
        self.retrieve = retrieve  # reads a file that a `$ref` names
        self.fitting: set[tuple[int, str, bool, str]] = set()  # scalars known to fit a part
        self._locate = locate
        self._names: dict[int, Names] = {}
        self._plain: dict[int, bool] = {}

    @property
    def is_inferred(self) -> bool:
        """Whether cfglint itself chose the code that this comes from."""
        return "x-binding" in self.document

    @property
    def is_partial(self) -> bool:
        """Whether the code may take keys that it is not seen to declare."""
        return self.document.get("x-binding") == "partial"

    def declared_at(self, part: Any) -> Span | None:
        """Where a key or block is declared."""
        if self._locate and isinstance(part, dict) and "x-source" in part:
            return self._locate(part["x-source"])
        return None

    def resolve(self, part: Any) -> Any:
        """Follow a `$ref` to `#/$defs/...`. Other references are left to jsonschema."""
        for _ in range(_MOST_HOPS):
            if not isinstance(part, dict) or "$ref" not in part or keywords(part) != {"$ref"}:
                break
            section, _, name = part["$ref"].removeprefix("#/").partition("/")
            definitions = self.document.get(section, {}) if section in _DEFINITIONS else {}
            if name not in definitions:
                break
            part = definitions[name]
        return part

    def options(self, part: Any) -> list[Any]:
        """The alternatives of an `anyOf`, or else the part alone."""
        part = self.resolve(part)
        if isinstance(part, dict) and "anyOf" in part and keywords(part) == {"anyOf"}:
            return [self.resolve(option) for option in part["anyOf"]]
        return [part]

    def is_plain(self, part: Json) -> bool:
        """Whether a part of this schema is simple enough to check without jsonschema."""
        plain = self._plain.get(id(part))
        if plain is None:
            is_old = isinstance(part.get("items"), list) or isinstance(part.get("required"), bool)
            plain = self._plain[id(part)] = _PLAIN.issuperset(keywords(part)) and not is_old
        return plain

    def names_in(self, block: Json) -> Names:
        if id(block) not in self._names:
            self._names[id(block)] = Names(block.get("properties", ()))
        return self._names[id(block)]

    @cached_property
    def places(self) -> dict[str, list[tuple[str, ...]]]:
        """For each key name, the blocks that declare it, the shallowest first."""
        found: dict[str, list[tuple[str, ...]]] = {}
        seen: set[int] = set()
        blocks: list[tuple[tuple[str, ...], Any]] = [((), self.document)]
        for path, unresolved in blocks:
            for block in self.options(unresolved):
                if isinstance(block, dict) and id(block) not in seen:
                    seen.add(id(block))
                    for name, part in block.get("properties", {}).items():
                        found.setdefault(name, []).append(path)
                        blocks.append(((*path, name), part))
        return found

    @cached_property
    def validator(self) -> Any:
        from jsonschema import Draft202012Validator, validators
        from referencing import Registry, Resource
        from referencing.jsonschema import DRAFT202012

        def retrieve(uri: str) -> Resource[Any]:
            if self.retrieve is None:
                raise SchemaError(f"{uri} is not a local file")
            return Resource.from_contents(self.retrieve(uri), DRAFT202012)

        validator = validators.validator_for(self.document, Draft202012Validator)
        return validator(self.document, registry=Registry(retrieve=retrieve))  # type: ignore[call-arg]
