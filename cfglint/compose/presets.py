"""Finds the named presets in a file, each of which somebody would launch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from cfglint.compose.values import Value
from cfglint.dialects.data import word_list
from cfglint.dialects.dialect import Dialect
from cfglint.spelling import words
from cfglint.syntax.nodes import Mapping, Node

_DEEPEST_GROUP = 3


def find_presets(root: Value, dialect: Dialect) -> list[tuple[Value, bool]]:
    """Each preset, and whether it is complete; empty for a file that is one config."""
    pattern = dialect.fields.get("presets")
    if pattern is not None:
        found = [(value, True) for value in root.select(pattern) if pattern and value.is_mapping]
    else:
        found = list(_alike(root, 0, dialect.team_keys))
    merged = {
        id(base)
        for value, _ in found
        if isinstance(value.node, Mapping)
        for base in value.node.bases
    }
    return [(value, whole and id(value.node) not in merged) for value, whole in found]


def _alike(block: Value, depth: int, team_keys: frozenset[str]) -> Iterator[tuple[Value, bool]]:
    node = block.node
    if not isinstance(node, Mapping) or depth >= _DEEPEST_GROUP:
        return
    blocks = {
        name: child for name, (_, child) in node.entries.items() if isinstance(child, Mapping)
    }
    runs = {
        name: child
        for name, child in blocks.items()
        if len(team_keys & child.entries.keys()) > 1 or _is_run(name, child, team_keys)
    }
    if not runs:
        return
    uses = Counter(key for child in runs.values() for key in child.entries)
    alike = {
        name
        for name, child in runs.items()
        if 2 * sum(uses[key] > 1 for key in child.entries) >= len(child.entries)
    }
    groups = {
        name: presets
        for name in runs
        if (child := block.child(name)) and (presets := list(_alike(child, depth + 1, team_keys)))
    }
    # Settings beside the blocks mean that these are parts of one config.
    is_list_of_presets = 2 * len(blocks) > len(node.entries)
    if not is_list_of_presets or not (groups or len(alike) > 1):
        return
    # So do many other blocks, with `data` or `trainer` among them: a student and its teacher.
    others = blocks.keys() - runs.keys()
    if len(others) > len(runs) and any(_is_section(name) for name in others):
        return
    for child in block.children:
        if child.name in groups:
            yield from groups[child.name]
        elif child.name in blocks:
            yield child, child.name in alike


def _is_run(name: str, block: Mapping, team_keys: frozenset[str]) -> bool:
    """Whether a block sets a batch and a rate, and is not named like a section of a config.

    Each of the team's own keys may be either.
    """
    if _is_section(name):
        return False
    seen = _key_words(block, 4)
    signs = sum(not seen.isdisjoint(word_list(kind)) for kind in ("batch", "run_marks"))
    return signs + sum(seen.issuperset(words(key)) for key in team_keys) > 1


def _is_section(name: str) -> bool:
    parts = set(words(name))
    return parts <= word_list("sections") | word_list("evaluation") and not parts & {"model", "run"}


def _key_words(node: Node, levels: int) -> set[str]:
    seen: set[str] = set()
    if isinstance(node, Mapping) and levels:
        for name, (_, child) in node.entries.items():
            seen.update(words(name))
            if isinstance(child, Mapping):
                seen |= _key_words(child, levels - 1)
    return seen
