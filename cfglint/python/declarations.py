"""The JSON Schema of argparse options, of yacs trees, and of whatever a user names."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable

from cfglint.dialects import data
from cfglint.python.annotations import Schemas
from cfglint.python.finder import Data, Symbol
from cfglint.python.modules import Modules
from cfglint.python.options import options, tree_nodes
from cfglint.python.parts import Json, either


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
    return {
        "type": "object",
        "title": f"the parser in {os.path.basename(paths[0])}",
        "properties": properties,
        "x-source": next(iter(properties.values()))["x-source"],
        "x-family": "argparse",
        "x-dashes": True,
    } | ({"x-strays": "typos"} if is_open else {})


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


def tree_schema(paths: Iterable[str], modules: Modules) -> Json | None:
    """One yacs tree from every file that adds to it. A node made elsewhere is open."""
    nodes = [(path, node) for path in paths for node in modules.extract(path, tree_nodes) or ()]
    anywhere = {node["path"][1] for _, node in nodes if node["anywhere"] and node["path"][1:]}
    nodes = [(path, node) for path, node in nodes if not node["anywhere"]]
    if not any(node["type"] == "object" for _, node in nodes):
        return None
    [(main, _)] = Counter(path for path, _ in nodes).most_common(1)
    root = _node(next([path, node["line"]] for path, node in nodes if path == main))
    for path, node in nodes:
        block, place = root, [path, node["line"]]
        for name in node["path"][1:-1] if node["type"] != "object" else node["path"][1:]:
            if "properties" not in block["properties"].get(name, {}):
                # A key that is given a value and then keys of its own is a copy of some node.
                block["properties"][name] = _node(place) | {"x-copied": name in block["properties"]}
            block = block["properties"][name]
        if node["type"] == "object":
            if node["open"] or block.get("x-copied"):
                block["x-copied"] = True
            block["x-made"] = place
        elif "properties" not in (earlier := block["properties"].get(node["path"][-1], {})):
            part = {"type": node["type"]} if node["type"] else {}
            block["properties"][node["path"][-1]] = (
                either([earlier, part]) if earlier and part else earlier or part
            ) | {"x-source": earlier.get("x-source", place)}
    _close(root, anywhere)
    return root | {"title": f"the yacs tree in {os.path.basename(root['x-source'][0])}"}


def library_trees(paths: list[str], modules: Modules) -> list[str]:
    """The files of defaults that stand beside an installed library's class of nodes."""
    nodes = (
        modules.named(name, path)
        for path in paths
        for name in data.load("python")["tree_nodes"]
        if name.encode() in modules.read(path)
    )
    homes = {it.path for it in nodes if isinstance(it, Symbol) and not modules.is_ours(it.path)}
    beside = (os.path.join(os.path.dirname(home), "defaults.py") for home in sorted(homes))
    return list(filter(os.path.isfile, beside))


def _node(place: list[object]) -> Json:
    return {"type": "object", "properties": {}, "x-source": place, "x-family": "yacs"}


def _close(block: Json, anywhere: set[str]) -> None:
    block["properties"] = {name: {} for name in sorted(anywhere)} | block["properties"]
    made, copied = block.pop("x-made", None), block.pop("x-copied", False)
    if made and not copied:
        block |= {"additionalProperties": False, "x-source": made}
    else:
        block["x-strays"] = "typos"
    for part in block["properties"].values():
        if "properties" in part:
            _close(part, anywhere)


def named_declaration(path: str, name: str, schemas: Schemas) -> Json | None:
    """A class, a list of classes or a function; with no name, the file's tree or options."""
    modules = schemas.modules
    if not name:
        return tree_schema([path], modules) or parser_schema([path], modules)
    found = modules.named(name, path)
    if not isinstance(found, Symbol):
        return None
    if found.kind == "value":
        return schemas.of_group(found.data["value"], found.place) or tree_schema([path], modules)
    if found.kind == "class":
        return schemas.of_class(found) or schemas.of_call(found)
    return schemas.of_call(found)
