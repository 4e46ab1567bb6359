"""Writes a shipped schema with one key to a line, so that a new release makes a readable diff."""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent.parent / "schemas" / "keys"
_WIDTH = 160


def write(name: str, schema: dict[str, Any]) -> None:
    (FOLDER / f"{name}.json").write_text(_text(schema, "") + "\n", encoding="utf-8")


def _text(value: Any, indent: str) -> str:
    line = json.dumps(value)
    if not isinstance(value, dict) or ("properties" not in value and len(line) <= _WIDTH):
        return line
    inner = indent + " "
    rows = (f"{inner}{json.dumps(key)}: {_text(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
