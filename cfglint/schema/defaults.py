"""A project's defaults file as the schema of the configs that are merged over it."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Any

from cfglint.compose.composed import Composed
from cfglint.project.project import Project
from cfglint.project.walk import is_inside
from cfglint.schema.schema import Json, Schema, SchemaError, types_of
from cfglint.spelling import words
from cfglint.syntax.nodes import Mapping, Node, Scalar

_BESIDE_DEFAULT = {"config", "configs", "cfg", "conf", "params", "hparams", "settings"}
_FEWEST_KEYS = 15  # a smaller file is one option of a group, not a list of all the keys
_FEWEST_SHARED = 3
_LEAST_FIT = 0.75
_SELECTORS = ("_target_", "_component_", "class_path", "type", "name", "class", "target")


class DefaultsFiles:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._schemas: dict[tuple[str, Schema | None], Schema] = {}
        self._sizes: dict[str, int] = {}

    def named(self, path: str, shipped: Schema | None) -> Schema:
        if not self.project.has_file(path):
            raise SchemaError("there is no such file in the project")
        if self._root(path) is None:
            fault = self.project.parse(path).fault
            raise SchemaError(fault.message if fault else "it does not hold a mapping")
        return self._schema(path, shipped, whole=True)

    def found(self, config: Composed, shipped: Schema | None) -> Schema | None:
        """The nearest file that is named like defaults, and has nearly all the config's keys."""
        expected = shipped.document.get("x-defaults-file") if shipped else None
        if shipped and not expected:
            return None
        nearest = sorted(self._candidates, key=lambda p: -len(os.path.commonpath((p, config.path))))
        for path in nearest:
            if shipped and expected:
                if os.path.basename(path) == expected and self._declares(path, shipped):
                    return self._schema(path, shipped, whole=True)
            elif path != config.path and self._serves(path, config):
                return self._schema(path, None, whole=False)
        return None

    @cached_property
    def _candidates(self) -> list[str]:
        def is_named_so(path: str) -> bool:
            stem, suffix = os.path.splitext(os.path.basename(path).lower())
            rest = set(words(stem)) - _BESIDE_DEFAULT
            return suffix in (".yaml", ".yml") and rest in ({"default"}, {"defaults"})

        near = (path for path in self.project.files if "efault" in path or "EFAULT" in path)
        return [path for path in near if is_named_so(path) and self.project.has_file(path)]

    def _root(self, path: str) -> Mapping | None:
        documents = self.project.parse(path).source.documents
        return documents[0] if documents and isinstance(documents[0], Mapping) else None

    def _declares(self, path: str, shipped: Schema) -> bool:
        """Whether this is the framework's defaults file, or a fork's."""
        if path not in self._sizes:
            self._sizes[path] = _shared_with(self._root(path), shipped.document, shipped)
        return 3 * self._sizes[path] > len(shipped.places)

    def _serves(self, path: str, config: Composed) -> bool:
        root, node = self._root(path), config.root.node
        if root is None or not is_inside(config.path, os.path.dirname(os.path.dirname(path))):
            return False
        shared, others = _fit(node, root)
        size, _ = _fit(root, root)
        is_fitting = shared >= max(_FEWEST_SHARED, _LEAST_FIT * (shared + others))
        return is_fitting and size >= max(_FEWEST_KEYS, shared + others) and not _is_option(root)

    def _schema(self, path: str, shipped: Schema | None, *, whole: bool) -> Schema:
        """`whole` says that the file is known to list every key."""
        if (path, shipped) not in self._schemas:
            derived = _Derivation(self._root(path), shipped)
            document = derived.document | ({"x-whole": True} if whole else {})
            origin = self.project.relative(path)
            schema = Schema(document, "defaults", origin, locate=derived.keys.__getitem__)
            self._schemas[path, shipped] = schema
        return self._schemas[path, shipped]


def _is_option(root: Mapping) -> bool:
    """A Hydra group's `default` is one choice among others, each with keys of its own."""
    return any(name in root.entries for name in _SELECTORS[:3])


def _fit(node: Node, defaults: Mapping) -> tuple[int, int]:
    """How many of a block's keys the defaults have, and how many they lack."""
    shared = others = 0
    for name, (_, child) in node.entries.items() if isinstance(node, Mapping) else ():
        default = defaults.get(name)
        if isinstance(default, Mapping) and default.entries:
            below = _fit(child, default)
            shared, others = shared + below[0], others + below[1]
        shared, others = shared + (default is not None), others + (default is None)
    return shared, others


def _shared_with(node: Node | None, part: Any, schema: Schema) -> int:
    declared = schema.resolve(part).get("properties", {})
    entries = node.entries.items() if isinstance(node, Mapping) else ()
    return sum(
        1 + _shared_with(child, declared[name], schema)
        for name, (_, child) in entries
        if name in declared
    )


class _Derivation:
    """Keys come from the defaults; types, open subtrees and optional keys from a shipped schema."""

    def __init__(self, root: Mapping | None, shipped: Schema | None) -> None:
        self.shipped = shipped
        self.keys: list[Scalar] = []
        self._definitions: Json = dict(shipped.document.get("$defs", {})) if shipped else {}
        self._derived: set[str] = set()
        document = self._derive(root, shipped.document if shipped else {})
        self.document = document | {"$defs": self._definitions}

    def _derive(self, node: Node | None, known: Json) -> Json:
        if "$ref" in known:  # the first block that a definition describes holds all its keys
            name = known["$ref"].rpartition("/")[2]
            if name not in self._derived:
                self._derived.add(name)
                self._definitions[name] = self._derive(node, self._definitions[name])
            return dict(known)
        if not isinstance(node, Mapping) or not node.entries:
            return {} if "properties" in known else dict(known)
        if known and "properties" not in known:
            return dict(known) if "object" in types_of(known) else {}
        theirs = known.get("properties", {})
        properties = {name: part for name, part in theirs.items() if "x-optional" in part}
        for name, (key, child) in node.entries.items():
            properties[name] = self._derive(child, theirs.get(name, {}))
            properties[name]["x-source"] = len(self.keys)
            self.keys.append(key)
        if known:
            is_open = known.get("x-strays") != "drift"
        else:  # which keys a class takes depends on the class that is chosen
            is_open = not self.shipped and any(name in node.entries for name in _SELECTORS)
        strays = "typos" if is_open else "unread"
        return known | {"properties": properties, "x-strays": strays, "x-section": True}
