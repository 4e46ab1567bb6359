"""Pipeline layouts such as `Et*3|(tt|)*6L`: a letter for each layer, and a bar between stages."""

from __future__ import annotations

import re

from cfglint.compose.values import Value

_LONGEST = 10_000
_LETTERS = {"embedding": "E", "decoder": "t", "mtp": "m", "loss": "L"}


def read_layout(value: Value) -> str | None:
    """The layout written out in full; None if it cannot be read."""
    if value.is_list:
        stages = [
            [_LETTERS.get(str(layer), "?") for layer in stage.children] for stage in value.children
        ]
        layout: str | None = "|".join(map("".join, stages))
    else:
        layout = expand(value.text or "")
    return layout if layout and layout.strip("|") and set(layout) <= set("EtmL|") else None


def expand(text: str) -> str | None:
    if len(text) > _LONGEST:
        return None
    groups = [""]
    for token, times in re.findall(r"([^*])(?:\*([0-9]{1,4}))?", re.sub(r"[\s,\\\"']", "", text)):
        if token == "(":
            groups.append("")
            continue
        unit = groups.pop() if token == ")" and len(groups) > 1 else token
        if len(groups[-1]) + len(unit) * int(times or 1) > _LONGEST:
            return None
        groups[-1] += unit * int(times or 1)
    return groups[0] if len(groups) == 1 else None
