"""Keeps text from a file, or its name, from becoming a terminal escape or a workflow command."""

from __future__ import annotations

import json
import re
import unicodedata

_SHOWN_AS_CODES = ("Cc", "Cf", "Cs", "Zl", "Zp")


def safe(text: str, *, spaces: bool = True) -> str:
    """One line, in which every character is visible; odd `spaces` too, if asked."""
    if not text.isprintable():
        hidden = (*_SHOWN_AS_CODES, "Zs") if spaces else _SHOWN_AS_CODES
        text = "".join(_visible(character, hidden) for character in text)
    return text.replace("##[", "##\\[")  # the runner obeys this anywhere in a line


def _visible(character: str, hidden: tuple[str, ...]) -> str:
    if character == " " or unicodedata.category(character) not in hidden:
        return character
    return {"\t": "\\t", "\n": "\\n", "\r": "\\r"}.get(character) or f"<U+{ord(character):04X}>"


def safe_path(path: str) -> str:
    """A path that may start a line."""
    return safe(f"./{path}" if re.match(r"\s*::", path) else path)


def safe_json(data: object) -> str:
    return json.dumps(data, indent=2).replace("##[", "#\\u0023[") + "\n"
