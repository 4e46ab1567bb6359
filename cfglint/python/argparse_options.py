"""The argparse options that a module adds, and their JSON Schema."""

from __future__ import annotations

import ast
import os

from cfglint.dialects import data
from cfglint.python.ast_queries import (
    assignment,
    dotted,
    keywords,
    last_name,
    scalar,
    statements,
    text_of,
)
from cfglint.python.finder import Data, Symbol
from cfglint.python.modules import Modules
from cfglint.python.parts import JSON_TYPES, Json, either, new_block

_SWITCHES = ("store_true", "store_false", "BooleanOptionalAction")
_TYPES = {kind.__name__: JSON_TYPES[kind] for kind in (int, float, str, bool)}
_MAKES_PARSER = ("ArgumentParser", "add_parser", "add_argument_group")


def options(tree: ast.Module, source: bytes) -> Data:
    """Extracts a module's `options`, and what else bears on them.

    `open`: flags may also come from elsewhere. `strict`: an unknown flag ends the run. `handed`:
    the functions that make or are given the parser. `groups`: the classes that a parser fills.
    """
    found: Data = {"options": [], "open": False, "strict": False, "handed": [], "groups": []}
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        name, arguments = last_name(call), [*call.args, *keywords(call).values()]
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
            classes = arguments[:1]
            found["groups"] += [{"line": call.lineno, "value": ast.unparse(it)} for it in classes]
        elif name not in _MAKES_PARSER and any(map(_is_parser, arguments)):
            found["handed"].append(dotted(call.func))
        elif name.endswith("Parser"):
            parents = getattr(keywords(call).get("parents"), "elts", ())
            found["handed"] += [dotted(it.func) for it in parents if isinstance(it, ast.Call)]
    for targets, value in map(assignment, statements(tree.body, nested=True)):
        is_new_parser = last_name(value) in _MAKES_PARSER
        if isinstance(value, ast.Call) and not is_new_parser and any(map(_is_parser, targets)):
            found["handed"].append(dotted(value.func))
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


def parser_schema(paths: list[str], modules: Modules) -> Json | None:
    """The options that some files add, by the names under which they are stored."""
    properties: Json = {}
    is_open = False
    for path in paths:
        found = modules.extract(path, options) or {"options": [], "open": True}
        is_open = is_open or found["open"] or not adds_only_known(found, path, modules)
        for option in found["options"]:
            part = _option_part(option)
            if earlier := properties.get(option["dest"]):
                part = either([earlier, part])
            properties[option["dest"]] = part | {"x-source": [path, option["line"]]}
    if not properties:
        return None
    title = f"the parser in {os.path.basename(paths[0])}"
    block = new_block(title, next(iter(properties.values()))["x-source"], "argparse")
    block |= {"properties": properties, "x-dashes": True}
    return block | {"x-strays": "typos"} if is_open else block


def adds_only_known(found: Data, path: str, modules: Modules) -> bool:
    """Whether every function that makes or is handed the parser is the project's own."""
    for name in found["handed"]:
        head = name.partition(".")[0]
        if modules.contents(path)["names"].get(head, {}).get("kind") == "import":
            target = modules.named(name, path)
            if not isinstance(target, Symbol) or not modules.is_ours(target.path):
                return False
    return True


def _option_part(option: Data) -> Json:
    part: Json = {"type": option["type"]} if "type" in option else {}
    if isinstance(option.get("default"), float) and part == {"type": "integer"}:
        part = {"type": "number"}
    if option.get("many"):
        part = {"type": ["array", part["type"]], "items": part}
    if "choices" in option:
        part["examples"] = option["choices"]  # argparse does not hold a default to its choices
    return part | ({"default": option["default"]} if "default" in option else {})
