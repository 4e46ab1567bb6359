"""With no schema, a config's siblings show how its keys are spelt."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cfglint.compose.values import Value
from cfglint.spelling import Names, normal, words
from cfglint.syntax.nodes import Mapping, Node, Scalar


class LoneSpelling(NamedTuple):
    sibling: int  # which of the roots has it
    key: Scalar
    meant: str
    uses: list[Scalar]


def lone_spellings(roots: list[Value]) -> Iterator[LoneSpelling]:
    """Each key that is written once, in the place of one that others spell almost alike."""
    groups = [_blocks([(index, root.node) for index, root in enumerate(roots)])]
    for blocks in groups:
        uses: dict[str, dict[Scalar, tuple[int, Mapping]]] = {}
        below: dict[str, list[tuple[int, Node]]] = {}
        for index, block in blocks:
            for name, (key, child) in block.entries.items():
                uses.setdefault(name, {}).setdefault(key, (index, block))
                if isinstance(child, Mapping):
                    below.setdefault(name, []).append((index, child))
        groups += [found for nodes in below.values() if len(found := _blocks(nodes)) > 1]
        yield from _lone_in(uses)


def _blocks(nodes: list[tuple[int, Node]]) -> list[tuple[int, Mapping]]:
    """A block that several siblings share counts once."""
    first = {node: index for index, node in reversed(nodes) if isinstance(node, Mapping)}
    return [(index, node) for node, index in reversed(first.items())]


def _lone_in(uses: dict[str, dict[Scalar, tuple[int, Mapping]]]) -> Iterator[LoneSpelling]:
    names = Names(uses)
    for name, places in uses.items():
        if len(places) > 1:
            continue
        ((key, (index, block)),) = places.items()
        for meant in names.typos(name):
            if meant not in block.entries and not _is_another_setting(name, meant, block, uses):
                yield LoneSpelling(index, key, meant, list(uses[meant]))
                break


def _is_another_setting(
    name: str, meant: str, block: Mapping, uses: dict[str, dict[Scalar, tuple[int, Mapping]]]
) -> bool:
    """Whether the block is for another program or class, or the key is the other's plural."""
    _, other = next(iter(uses[meant].values()))
    shared = block.entries.keys() & other.entries.keys()
    if 2 * len(shared) < min(len(block.entries), len(other.entries)) - 1:
        return True
    if type(block.get(name)) is not type(other.get(meant)):
        return True
    selectors = (key for key in shared if words(key)[-1:] in _SELECTORS)
    differs = any(_text(block.get(key)) != _text(other.get(key)) for key in selectors)
    return differs and _stem(name) == _stem(meant)


_SELECTORS = {("target",), ("component",), ("path",), ("type",), ("name",), ("class",)}


def _text(node: Node | None) -> str | None:
    return node.text if isinstance(node, Scalar) else None


def _stem(name: str) -> str:
    return "".join(word.removesuffix("s") for word in words(normal(name)))
