"""Whether a scalar plainly fits a schema, once the program has converted it."""

from __future__ import annotations

import operator
from typing import Any

from cfglint.compose.values import Value
from cfglint.schema.schema import Json, types_of
from cfglint.syntax.nodes import Scalar
from cfglint.syntax.scalars import UNKNOWN, UNKNOWN_LOADER, as_number, is_unread_exponent

BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_TYPE_NAMES: dict[type, tuple[str, ...]] = {
    bool: ("boolean",),
    int: ("integer", "number"),
    float: ("number",),
    str: ("string",),
    type(None): ("null",),
    list: ("array",),
    dict: ("object",),
}


def converted(value: Value, part: Json) -> Any:
    """The value after the program has turned it into the type that it expects."""
    data, node = value.data, value.node
    is_raw = part.get("x-converts") is False and value.tree.loader is UNKNOWN_LOADER
    if is_raw and isinstance(node, Scalar) and is_unread_exponent(node):
        return node.text
    if not isinstance(data, str):
        return data
    if data in part.get("x-placeholders", ()):
        return UNKNOWN
    if "x-any-case" in part:
        spelt = (choice for choice in part.get("enum", ()) if str(choice).lower() == data.lower())
        return next(spelt, data)
    if part.get("x-converts", value.tree.loader.casts) and "string" not in types_of(part):
        number = as_number(data)
        return data if number is None else number
    return data


def has_type(data: Any, part: Json) -> bool:
    wanted = types_of(part)
    if not wanted or any(name in wanted for name in _TYPE_NAMES.get(type(data), ())):
        return True
    return "integer" in wanted and isinstance(data, float) and data.is_integer()


def plainly_fits(data: Any, part: Json) -> bool:
    if data is UNKNOWN:
        return True
    if not has_type(data, part):
        return False
    if "enum" in part and not any(type(data) is type(o) and data == o for o in part["enum"]):
        return False
    if type(data) in (int, float):
        return all(
            type(part[name]) is not bool and within(data, part[name])
            for name, within in BOUNDS.items()
            if name in part
        )
    return not isinstance(data, list) or "items" not in part
