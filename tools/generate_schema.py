"""Regenerates a shipped schema from a framework's source, with cfglint's own Python reader.

    python tools/generate_schema.py NAME VERSION[=FOLDER]...

Give the oldest release first: keys and types are united over all of them. recipes/NAME.yaml is a
JSON Schema with three more fields, each allowed in any block:

    from:    the declarations to read, each `file.py` or `file.py:Name`
    like:    `NAME` or `NAME:key`, a shipped schema or one of its blocks, to start from
    keys:    names by their type, for what the framework declares nowhere
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import yaml

from cfglint.python.parts import Json, types_of
from cfglint.schema.from_code import declared_schema
from cfglint.schema.schema import BOUNDS, SchemaError

RECIPES = Path(__file__).parent / "recipes"
SHIPPED = Path(__file__).parent.parent / "schemas" / "keys"
_WIDTH = 160


def generate(recipe: Json, folders: list[Path]) -> Json:
    schema: Json = {}
    if "like" in recipe:
        name, _, key = recipe["like"].partition(":")
        model = json.loads((SHIPPED / f"{name}.json").read_text(encoding="utf-8"))
        schema = model["properties"][key] if key else model
    inherited = dict(schema.get("properties", {}))
    for declaration in recipe.get("from", ()):
        found = [facts(part) for folder in folders for part in _read(folder, declaration)]
        if not found:
            raise SchemaError(f"no source folder declares {declaration}")
        for part in found:
            schema = united(schema, part) if schema else part
    if inherited:  # a subclass that repeats a field is read less exactly than its base was
        schema["properties"] |= inherited
    for kind, names in recipe.get("keys", {}).items():
        part = {} if kind == "any" else {"type": kind}
        schema.setdefault("properties", {}).update(dict.fromkeys(names.split(), part))
    return _amended(schema, recipe, folders)


def _amended(schema: Json, recipe: Json, folders: list[Path]) -> Json:
    """The recipe has the last word: a key that it describes is replaced, a block is added to."""
    own = {name: value for name, value in recipe.items() if name not in ("from", "like", "keys")}
    for table in ("properties", "$defs"):
        parts = dict(schema.get(table, {}))
        for name, part in own.get(table, {}).items():
            is_addition = "properties" in parts.get(name, {}) and part and "type" not in part
            made = generate(part, folders)
            parts[name] = _amended(parts[name], made, folders) if is_addition else made
        if parts:
            own[table] = dict(sorted(parts.items()))
    amended = {name: value for name, value in (schema | own).items() if value is not None}
    if amended.get("additionalProperties") is False:
        amended.pop("x-strays", None)
    return dict(sorted(amended.items(), key=lambda item: item[0] in ("properties", "$defs")))


def _read(folder: Path, declaration: str) -> list[Json]:
    try:
        return [declared_schema(str(folder), declaration)]
    except SchemaError as error:
        print(f"{folder}: {error}", file=sys.stderr)
        return []


def facts(part: Json) -> Json:
    """Names, types and choices. Other releases have other keys and choices, so both are open."""
    kept: Json = {name: part[name] for name in BOUNDS if name in part}
    types = [name for name in types_of(part) if name != "null"]
    choices = [choice for choice in part.get("enum", ()) if choice is not None]
    if choices:
        kept |= {"enum": choices, "x-strays": "drift"}
    if types and (choices or "string" not in types):  # most loaders take any scalar for text
        kept["type"] = types[0] if len(types) == 1 else types
    if part.get("properties"):
        properties = {name: facts(inner) for name, inner in part["properties"].items()}
        kept |= {"x-strays": "drift", "properties": properties}
    if isinstance(part.get("items"), dict) and (items := facts(part["items"])):
        kept["items"] = items
    return kept


def united(one: Json, other: Json) -> Json:
    """What either accepts."""
    if "properties" in one and "properties" in other:
        ours, theirs = one["properties"], other["properties"]
        shared = {name: united(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()}
        return one | {"properties": ours | theirs | shared}
    both = {name: value for name, value in one.items() if other.get(name) == value}
    if "type" in one and "type" in other and "type" not in both:
        both["type"] = list(dict.fromkeys(types_of(one) + types_of(other)))
    if "enum" in one and "enum" in other:
        both["enum"] = list(dict.fromkeys(one["enum"] + other["enum"]))
    return both


def as_text(value: Any, indent: str = "") -> str:
    """One key to a line, so that a new release makes a readable diff."""
    line = json.dumps(value)
    if not isinstance(value, dict) or ("properties" not in value and len(line) <= _WIDTH):
        return line
    inner = indent + " "
    rows = (f"{inner}{json.dumps(key)}: {as_text(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


def main(arguments: list[str]) -> None:
    if len(arguments) < 2 or not (RECIPES / f"{arguments[0]}.yaml").is_file():
        sys.exit(__doc__)
    name, releases = arguments[0], [release.partition("=") for release in arguments[1:]]
    recipe = yaml.safe_load((RECIPES / f"{name}.yaml").read_text(encoding="utf-8"))
    recipe["x-version"] = ", ".join(version for version, _, _ in releases)
    try:
        schema = generate(recipe, [Path(folder) for _, _, folder in releases if folder])
    except SchemaError as error:
        sys.exit(str(error))
    (SHIPPED / f"{name}.json").write_text(as_text(schema) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
