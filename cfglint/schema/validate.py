"""Validates values against a schema, and maps each error back to its key or value.

jsonschema is slow to import and to run, so it is given only what does not plainly fit.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from cfglint.compose.values import Value
from cfglint.schema.schema import Json, Schema, SchemaError
from cfglint.syntax.nodes import Mapping, Scalar, Sequence
from cfglint.syntax.scalars import UNKNOWN, as_number

_WALKED = frozenset(("type", "properties", "additionalProperties", "required", "items"))
_BOUNDS: dict[str, Callable[[float, float], bool]] = {
    "minimum": lambda number, bound: number >= bound,
    "maximum": lambda number, bound: number <= bound,
    "exclusiveMinimum": lambda number, bound: number > bound,
    "exclusiveMaximum": lambda number, bound: number < bound,
}
_ANNOTATIONS = frozenset(("title", "description", "default", "$schema", "$defs", "$comment"))
_SIMPLE = _WALKED | _ANNOTATIONS | {"enum", *_BOUNDS}
_TYPE_NAMES: dict[type, tuple[str, ...]] = {
    bool: ("boolean",),
    int: ("integer", "number"),
    float: ("number",),
    str: ("string",),
    type(None): ("null",),
    list: ("array",),
    dict: ("object",),
}


class Violation(NamedTuple):
    """`keyword` is the one that failed. A key that `part` does not declare has `stray`."""

    keyword: str
    value: Value
    part: Json
    schema: Schema
    root: Value
    detail: str = ""  # the key that is missing, or jsonschema's own words


def types_of(part: Json) -> list[str]:
    wanted = part.get("type", [])
    return [wanted] if isinstance(wanted, str) else wanted


class Validation:
    def __init__(self, root: Value, schema: Schema, *, complete: bool) -> None:
        self.root = root
        self.schema = schema
        self.complete = complete
        self.violations: list[Violation] = []
        self._check(root, schema.document)

    def _report(self, keyword: str, value: Value, part: Json, detail: str = "") -> None:
        self.violations.append(Violation(keyword, value, part, self.schema, self.root, detail))

    def _check(self, value: Value, part: Any) -> None:
        part = self.schema.resolve(part)
        if part is True or not part:
            return
        node = value.node
        if not _is_simple(part):
            self._delegate(value, part)
        elif isinstance(node, Scalar):
            if not _plainly_fits(_converted(value, part), part):
                self._delegate(value, part)
        elif isinstance(node, Mapping | Sequence):
            kind = "object" if isinstance(node, Mapping) else "array"
            if "enum" in part or kind not in (types_of(part) or [kind]):
                self._delegate(value, part)
            elif isinstance(node, Mapping):
                self._check_block(value, node, part)
            elif "items" in part:
                for item in value.children:
                    self._check(item, part["items"])

    def _check_block(self, block: Value, node: Mapping, part: Json) -> None:
        declared, others = part.get("properties", {}), part.get("additionalProperties", True)
        for child in block.children:
            name = child.name.replace("-", "_") if "x-dashes" in part else child.name
            if name in declared:
                self._check(child, declared[name])
            elif others is False or "x-strays" in part:
                self._report("stray", child, part)
            else:
                self._check(child, others)
        for name in part.get("required", ()):
            if name not in node.entries:
                self._report_missing(block, part, name)

    def _report_missing(self, block: Value, part: Json, name: str) -> None:
        node = block.node
        merges_unknown = isinstance(node, Mapping) and not all(
            isinstance(base, Mapping) for base in node.bases
        )
        if self.complete and not merges_unknown:
            self._report("required", block, part, name)

    def _delegate(self, value: Value, part: Json) -> None:
        data = _converted(value, part) if isinstance(value.node, Scalar) else value.plain()
        validator = self.schema.validator
        try:
            if part is not self.schema.document:
                validator = validator.evolve(schema=part)
            errors = list(validator.iter_errors(data))
        except Exception as error:  # a broken reference or pattern shows only when it is reached
            raise SchemaError(f"it cannot be applied: {str(error).splitlines()[0]}") from None
        for found in errors:
            self._map_back(value, _most_telling(found))

    def _map_back(self, start: Value, error: Any) -> None:
        value = start
        for step in error.absolute_path:
            value = value.child(str(step)) or value
        keyword, instance = str(error.validator), error.instance
        part = error.schema if isinstance(error.schema, dict) else {}
        if instance is UNKNOWN or (error.context and "UNKNOWN" in repr(instance)):
            return
        if keyword in ("additionalProperties", "unevaluatedProperties") and value.is_mapping:
            for child in value.children:
                if _is_extra(child.name, part, error):
                    self._report("stray", child, part | {"additionalProperties": False})
        elif keyword == "required" and isinstance(error.validator_value, list):
            for name in error.validator_value:
                if name not in instance:
                    self._report_missing(value, part, name)
        elif error.context and all(option.validator == "type" for option in error.context):
            wanted = [name for option in error.context for name in types_of(option.schema)]
            self._report("type", value, part | {"type": wanted})
        else:
            self._report(keyword, value, part, error.message)


def _is_simple(part: Json) -> bool:
    if not _SIMPLE.issuperset(part) and not all(k in _SIMPLE or k[:2] == "x-" for k in part):
        return False
    return not isinstance(part.get("items"), list | bool)


def _converted(value: Value, part: Json) -> Any:
    """The value after the program has turned it into the type that it expects."""
    data = value.data
    if not isinstance(data, str):
        return data
    if data in part.get("x-placeholders", ()):
        return UNKNOWN
    if part.get("x-converts", value.tree.loader.casts) and "string" not in types_of(part):
        number = as_number(data)
        return data if number is None else number
    return data


def _plainly_fits(data: Any, part: Json) -> bool:
    if data is UNKNOWN:
        return True
    wanted = part.get("type")
    if wanted and not any(name in wanted for name in _TYPE_NAMES.get(type(data), ())):
        return False
    if "enum" in part and not any(type(data) is type(o) and data == o for o in part["enum"]):
        return False
    if type(data) in (int, float):
        return all(
            type(part[name]) is not bool and within(data, part[name])
            for name, within in _BOUNDS.items()
            if name in part
        )
    return not isinstance(data, list) or "items" not in part


def _most_telling(error: Any) -> Any:
    """For `anyOf` and `oneOf`, the error of the only option that is for this kind of value."""
    options: dict[int, list[Any]] = {}
    for inner in error.context:
        options.setdefault(inner.relative_schema_path[0], []).append(inner)
    fitting = [
        errors
        for errors in options.values()
        if not any(inner.validator == "type" and not inner.relative_path for inner in errors)
    ]
    return _most_telling(fitting[0][0]) if len(fitting) == 1 else error


def _is_extra(name: str, part: Json, error: Any) -> bool:
    if error.validator == "unevaluatedProperties":
        return repr(name) in error.message
    patterns = part.get("patternProperties", ())
    return name not in part.get("properties", ()) and not any(re.search(p, name) for p in patterns)
