"""Writes docs/rules.md from the rules' docstrings: `python tools/rules_page.py`."""

from __future__ import annotations

import re
from importlib import import_module
from pathlib import Path
from textwrap import dedent

from cfglint.checking.registry import Rule, all_rules

PAGE = Path(__file__).resolve().parent.parent / "docs" / "rules.md"

_HEADER = """\
# Rules

<!-- Generated from the rules' docstrings by tools/rules_page.py. -->

`cfglint explain RULE` prints the same text. The severity is the rule's usual one: a finding may be
milder where the rule is less sure, and settings can change it. In the examples, `<U+200B>` stands
for that character.
"""
_LANGUAGES = {".py": "python", ".json": "json", ".toml": "toml", ".sh": "sh", ".md": "text"}


def page() -> str:
    rules = [rule for rule in all_rules().values() if rule.family != "plugins"]
    rules.sort(key=lambda rule: rule.family)
    rows = [f"| [`{r.id}`](#{r.id}) | {r.family} | {r.severity} | {r.summary} |" for r in rules]
    parts = [
        _HEADER,
        "| Rule | Family | Severity | Checks |\n|---|---|---|---|\n" + "\n".join(rows),
    ]
    for family in dict.fromkeys(rule.family for rule in rules):
        about = import_module(f"cfglint.rules.{family}").__doc__
        parts.append(f"## The {family} family\n\n{about}")
        parts += [_section(rule) for rule in rules if rule.family == family]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def _section(rule: Rule) -> str:
    manual = re.sub(r"(?m)(?<=:\n\n)(?:    .*\n|\n)+", _fenced, rule.manual + "\n")
    return f"### {rule.id}\n\nSeverity: {rule.severity}. {manual}"


def _fenced(example: re.Match[str]) -> str:
    """One block of code for each file of an example."""
    first, *named = re.split(r"(?m)^# file: (.+)\n", dedent(example[0]))
    blocks = [f"```yaml\n{first.strip()}\n```"] if first.strip() else []
    for name, text in zip(named[::2], named[1::2], strict=True):
        language = _LANGUAGES.get(Path(name).suffix, "yaml")
        blocks.append(f"`{name}`\n\n```{language}\n{text.strip()}\n```")
    return "\n\n".join(blocks) + "\n\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
