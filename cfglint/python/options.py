"""Extracts what a module declares by running statements: argparse options and yacs trees."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from cfglint.dialects import data
from cfglint.python.definitions import Data
from cfglint.python.trees import (
    assignment,
    dotted,
    keywords,
    last_name,
    scalar,
    statements,
    text_of,
)

_SWITCHES = ("store_true", "store_false", "BooleanOptionalAction")
_TYPES = {"int": "integer", "float": "number", "str": "string", "bool": "boolean"}
_MAKES_PARSER = ("ArgumentParser", "add_parser", "add_argument_group")


def options(tree: ast.Module, source: bytes) -> Data:
    """`open` if flags may also come from elsewhere; `strict` if unknown flags go nowhere."""
    found: Data = {"options": [], "open": False, "strict": False, "handed": [], "groups": []}
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        name = last_name(call)
        if name == "add_argument":
            flags = [text_of(argument) for argument in call.args]
            if flags and all(flags):
                found["options"].append(_option([flag for flag in flags if flag], call))
            else:
                found["open"] = True
        elif name == "parse_args" and isinstance(call.func, ast.Attribute):
            found["strict"] = True
        elif name in data.load("python")["traits"]["groups"]:
            found["open"] = True
            classes = [*call.args, *keywords(call).values()][:1]
            found["groups"] += [{"line": call.lineno, "value": ast.unparse(it)} for it in classes]
        elif name not in _MAKES_PARSER and any(
            map(_is_parser, [*call.args, *keywords(call).values()])
        ):
            found["handed"].append(dotted(call.func))
        elif name.endswith("Parser"):
            parents = getattr(keywords(call).get("parents"), "elts", ())
            found["handed"] += [dotted(it.func) for it in parents if isinstance(it, ast.Call)]
    for targets, value in map(assignment, statements(tree.body, nested=True)):
        if isinstance(value, ast.Call) and any(map(_is_parser, targets)):
            found["handed"] += [] if last_name(value) in _MAKES_PARSER else [dotted(value.func)]
    found["options"].sort(key=lambda option: option["line"])
    return found


def _is_parser(node: ast.expr) -> bool:
    return dotted(node).lower().endswith("parser")


def _option(flags: list[str], call: ast.Call) -> Data:
    given = keywords(call)
    longest = next((flag for flag in flags if flag.startswith("--")), flags[0])
    dest = text_of(given.get("dest")) or longest.lstrip("-").replace("-", "_")
    option: Data = {"dest": dest, "flags": flags, "line": call.lineno}
    action = text_of(given.get("action")) or last_name(given.get("action"))
    converter = dotted(given.get("type"))
    if action == "BooleanOptionalAction":
        option["flags"] = flags + [f"--no-{flag[2:]}" for flag in flags if flag.startswith("--")]
    if action in _SWITCHES:
        option["type"] = "boolean"
    elif converter in _TYPES and action in ("", "store", "append"):
        option["type"] = _TYPES[converter]
        option["many"] = action == "append" or scalar(given.get("nargs", ast.Constant("?"))) != "?"
    if scalar(given.get("default")) is not ...:
        option["default"] = scalar(given["default"])
    choices = [scalar(item) for item in getattr(given.get("choices"), "elts", ())]
    if choices and ... not in choices and converter in ("", *_TYPES):
        option["choices"] = choices
    return option


def tree_nodes(tree: ast.Module, source: bytes) -> list[Data]:
    """Each assignment below a variable that holds, or is given, a yacs node.

    A path starts with the variable. Its type is `object` for a node made here, else its value's.
    A key that is set on a node chosen at run time may be `anywhere`.
    """
    assigned = [
        (dotted(target), value)
        for targets, value in map(assignment, statements(tree.body, nested=True))
        for target in targets
        if value and dotted(target)
    ]
    aliases: dict[str, str] = {}
    loops = (it for it in statements(tree.body, nested=True) if isinstance(it, ast.For))
    unknown = {dotted(loop.target) for loop in loops}  # variables that stand for any node
    found: list[Data] = []
    for path, value in assigned:
        head, dot, rest = path.partition(".")
        if not dot and "." in dotted(value):
            aliases[head] = dotted(value)
        elif not dot and (last_name(value) == "getattr" or isinstance(value, ast.Subscript)):
            unknown.add(head)
        elif dot or _is_node(value):
            found += _nodes(
                [*aliases.get(head, head).split("."), *filter(None, rest.split("."))], value
            )
    roots = {
        node["path"][0] for node in found if node["type"] == "object" or node["path"][-1].isupper()
    }
    # A node that is given no keys here is filled elsewhere.
    roots &= {node["path"][0] for node in found if node["path"][1:]}
    return [
        node | {"anywhere": node["path"][0] in unknown}
        for node in found
        if node["path"][0] in roots - {"self"} or (roots and node["path"][0] in unknown)
    ]


def _is_node(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and last_name(value) in data.load("python")["tree_nodes"]


def _nodes(path: list[str], value: ast.expr) -> Iterator[Data]:
    node: Data = {"path": path, "line": value.lineno, "type": None}
    if isinstance(value, ast.Call) and _is_node(value):
        given = value.args[0] if value.args else ast.Dict([], [])
        is_open = not isinstance(given, ast.Dict) or bool(value.keywords)
        yield node | {"type": "object", "open": is_open}
        if isinstance(given, ast.Dict):
            for key, item in zip(given.keys, given.values, strict=True):
                yield from _nodes([*path, text_of(key) or ""], item)
    elif isinstance(value, ast.List | ast.Tuple):
        yield node | {"type": "array"}
    else:
        yield node | {"type": _TYPES.get(type(scalar(value)).__name__)}
