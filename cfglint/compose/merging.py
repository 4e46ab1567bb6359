"""Lays one tree over another. Nothing is changed in place, and untouched subtrees are shared."""

from __future__ import annotations

from collections.abc import Iterator

from cfglint.compose.composed import Names
from cfglint.compose.values import Tree
from cfglint.dialects import data
from cfglint.syntax.nodes import Mapping, Node, Scalar, Sequence, Span
from cfglint.syntax.scalars import LOADERS

Entries = dict[str, tuple[Scalar, Node]]


class Merger:
    """Mappings merge deeply, `???` keeps the earlier value, and anything else replaces it."""

    def __init__(self, root: Node) -> None:
        self.root = root
        self.clashes: list[tuple[Scalar, Node, Node]] = []  # a list against a mapping, by key

    def add(self, later: Node) -> None:
        self.root = self._merge(self.root, later, ())

    def _merge(self, earlier: Node, later: Node, names: Names) -> Node:
        if isinstance(later, Scalar) and later.text == "???":
            return earlier
        if not isinstance(later, Mapping):
            return later
        if isinstance(earlier, Scalar) and earlier.text.startswith("${"):
            reference = Tree(self.root, LOADERS["omegaconf"]).root.at(names)
            earlier = reference.target.node if reference else earlier
        if not isinstance(earlier, Mapping):
            return later
        for mark, text in data.load("composition")["replace_marks"].items():
            if isinstance(flag := later.get(mark), Scalar) and flag.text.lower() == text:
                return without(later, mark)
        entries = dict(earlier.entries)
        for name, (key, node) in later.entries.items():
            old = entries.get(name)
            if old and {type(old[1]), type(node)} == {Mapping, Sequence}:
                self.clashes.append((key, old[1], node))
            kept = self._merge(old[1], node, (*names, name)) if old else node
            entries[name] = old if old and kept is old[1] else (key, kept)
        merged = with_entries(later if later.pairs else earlier, entries)
        merged.bases = earlier.bases + later.bases
        return merged


def with_entries(mapping: Mapping, entries: Entries) -> Mapping:
    """A mapping that stands where this one is written."""
    copy = Mapping(mapping.source, mapping.start, mapping.end)
    copy.pairs, copy.bases, copy.entries = mapping.pairs, mapping.bases, entries
    return copy


def without(mapping: Mapping, *names: str) -> Mapping:
    """The mapping less the value at a path."""
    entry = mapping.entries.get(names[0])
    if entry is None:
        return mapping
    entries = dict(mapping.entries)
    if len(names) == 1:
        del entries[names[0]]
    elif isinstance(entry[1], Mapping):
        entries[names[0]] = entry[0], without(entry[1], *names[1:])
    return with_entries(mapping, entries)


def mounted(node: Node, names: Names, where: Span) -> Node:
    """The node below a path of keys, which count as written at `where`."""
    for name in reversed(names):
        holder = Mapping(where.source, where.start, where.end)
        holder.entries[name] = Scalar(where.source, where.start, where.end, name, False), node
        node = holder
    return node


def leaves(node: Node) -> Iterator[tuple[Names, Node]]:
    """Each scalar, and each mapping like `{a.b}` that holds nothing but one bare key."""
    stack: list[tuple[Names, Node]] = [((), node)]
    while stack:
        names, node = stack.pop()
        if isinstance(node, Sequence):
            stack += [((*names, str(index)), item) for index, item in enumerate(node.items)]
        elif isinstance(node, Mapping) and not _is_bare_key(node):
            stack += [((*names, name), child) for name, (_, child) in node.entries.items()]
        else:
            yield names, node


def _is_bare_key(node: Mapping) -> bool:
    return len(node.pairs) == 1 and node.end - node.start == len(node.pairs[0][0].text) + 2


def may_define(node: Node, names: Names) -> bool:
    """Whether a tree has a path, or has something unknown on the way to it."""
    for name in names:
        if isinstance(node, Mapping):
            below = node.get(name)
            if below is None:
                return False
            node = below
        elif isinstance(node, Scalar):
            return node.text.startswith("${")
        else:
            return not isinstance(node, Sequence) or name.isdigit()
    return True
