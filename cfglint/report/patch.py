"""What `--fix` would change, as a unified diff."""

from __future__ import annotations

import re
from difflib import unified_diff

from cfglint.report.report import from_here
from cfglint.report.safe import safe

_COLOURS = {"+": "32", "-": "31", "@": "36"}


def patch(before: dict[str, bytes], after: dict[str, bytes]) -> list[str]:
    """The exact lines, which `git apply` takes."""
    lines = []
    for path in sorted(after):
        name = from_here(path)
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", side[path].decode()) for side in (before, after))
        for line in unified_diff(old, new, _quoted(f"a/{name}"), _quoted(f"b/{name}")):
            lines += [line] if line[-1] == "\n" else [line + "\n", "\\ No newline at end of file\n"]
    return lines


def _quoted(name: str) -> str:
    if name.isprintable() and '"' not in name and "\\" not in name:
        return name + "\t" * (" " in name)
    octal = "".join(f"\\{byte:03o}" for byte in name.encode(errors="surrogateescape"))
    return f'"{octal}"'


def preview(lines: list[str], colour: bool) -> str:
    """The same with hidden characters made visible; tabs and line ends stay."""
    return "".join(_shown(line, colour) for line in lines)


def _shown(line: str, colour: bool) -> str:
    end = "\r\n" if line.endswith("\r\n") else "\n"
    text = "\t".join(map(safe, line.removesuffix(end).split("\t")))
    text = re.sub(r"^(\s*)::", r"\1\\::", text)  # a line of context could be a workflow command
    code = _COLOURS.get(text[:1]) if colour else None
    return (f"\x1b[{code}m{text}\x1b[0m" if code else text) + end
