"""Finds the faults in `${...}` references, once a config is composed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Protocol

from cfglint.compose.composed import BROKEN_INTERPOLATION, Fault, Names
from cfglint.compose.interpolation import GrammarError, Interpolation, parse
from cfglint.compose.merging import leaves
from cfglint.compose.values import Broken, Value
from cfglint.dialects import data
from cfglint.findings.finding import Finding, Fix, Severity
from cfglint.spelling import Names as Speller
from cfglint.spelling import words
from cfglint.syntax.builder import unknown_bases
from cfglint.syntax.nodes import Mapping, Node, Scalar, Span

_MOST_SEARCHED = 5_000  # values looked through for the place that a reference meant
_MOST_SEARCHES = 50
_DOLLARLESS = re.compile(r"(?<![$\\{])\{\$?(\.*[A-Za-z_][\w-]*(?:\.[\w-]+)*)\}(?!\})")
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*|\d+|[@#*?!].*|.*[%/^,].*")


class Surroundings(Protocol):
    """What is known of how a config is loaded."""

    @property
    def is_certain(self) -> bool:
        """Whether OmegaConf is known to read it."""

    @property
    def interpolates(self) -> bool:
        """Whether its `${...}` are references to its keys, as far as can be told."""

    def excuses(self, value: Value, broken: Broken) -> bool:
        """Whether something that is not composed here may make the reference good."""


def reference_faults(
    written: Node, homes: list[Value], surroundings: Surroundings
) -> Iterator[Fault]:
    """The faults in a tree that stands at each of `homes`: only those that hold at all of them."""
    uses: dict[Node, list[Value]] = {}
    for names, node in leaves(written):
        if isinstance(node, Mapping) or (isinstance(node, Scalar) and "{" in node.text):
            values = (home.at(names) for home in homes)
            uses.setdefault(node, []).extend(v for v in values if v and _same(v.node, node))
    checker = _Checker(surroundings)
    for node in sorted(uses, key=lambda node: (node.source.path, node.start)):
        for finding in checker.check(node, uses[node]):
            yield BROKEN_INTERPOLATION, finding


def _same(one: Node, other: Node) -> bool:
    return one.start == other.start and one.source.path == other.source.path


def is_variable(key: str) -> bool:
    """Whether `${key}` is spelt as a shell would have it."""
    return bool(_VARIABLE.fullmatch(key))


def is_command(value: Value) -> bool:
    owner = value.parent if value.key is None and value.parent else value
    return not set(words(owner.name)).isdisjoint(data.load("composition")["command_words"])


def wanted_path(broken: Broken) -> Names:
    return (*broken.reached.names, *broken.missing) if broken.reached else broken.missing


def typo_of(broken: Broken) -> str | None:
    names = [child.name for child in broken.reached.children] if broken.reached else []
    return next(iter(Speller(names).typos(broken.missing[0])), None)


class _Checker:
    def __init__(self, surroundings: Surroundings) -> None:
        self.surroundings = surroundings
        self._searches = 0

    def check(self, node: Node, values: list[Value]) -> Iterator[Finding]:
        if not isinstance(node, Scalar):
            yield from self._dollarless(node, node.written, values[0]) if values else ()
            return
        try:
            parse(node.text)
        except GrammarError as error:
            if self.surroundings.is_certain or (
                error.unclosed
                and values
                and not is_command(values[0])
                and self.surroundings.interpolates
            ):
                yield _malformed(node, error)
            return
        if not values:
            return
        yield from self._dollarless(node, node.text, values[0])
        everywhere = [{b.reference.start: b for b in _broken(value)} for value in values]
        reported = set()
        for start, broken in everywhere[0].items():
            if (
                broken.key not in reported
                and all(start in found for found in everywhere)
                and all(map(self._counts, values, (found[start] for found in everywhere)))
            ):
                reported.add(broken.key)
                yield _cycle(broken) if broken.cycle else self._dangling(values[0], broken)

    def _counts(self, value: Value, broken: Broken) -> bool:
        reached = broken.reached
        in_shell = is_command(value) or " " in str(value).strip()
        if is_variable(broken.key) and (in_shell or not self.surroundings.is_certain):
            return False
        if is_command(value) and not self.surroundings.is_certain:
            return False
        if reached and isinstance(reached.node, Mapping) and unknown_bases(reached.node):
            return False
        return not self.surroundings.excuses(value, broken)

    def _dangling(self, value: Value, broken: Broken) -> Finding:
        reached, key = broken.reached, broken.key
        if reached is None:
            label = "the dots climb above the root"
        elif reached.parent is None:
            label = f"the root of the config has no `{broken.missing[0]}`"
        else:
            label = f"`{reached.path}` has no `{broken.missing[0]}`"
        meant = self._meant(value, broken)
        help = f"did you mean `${{{meant.path}}}`?" if meant else None
        if not meant and is_variable(key):
            help = f"for the environment variable, write `${{oc.env:{key}}}`"
        return Finding(
            _span_of(value, broken.reference),
            f"`${{{key}}}` refers to a key that does not exist",
            label=label,
            help=help,
            related=[(meant.key, "this exists")] if meant else [],
            severity=None if self.surroundings.is_certain else Severity.WARNING,
        )

    def _meant(self, value: Value, broken: Broken) -> Value | None:
        """The nearest real path: the same one from another block, a respelling, or a moved key."""
        missing, reached = broken.missing, broken.reached
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return None
        blocks, block = [], value.parent
        while block:
            blocks.append(block)
            block = block.parent
        written = tuple(broken.key.lstrip(".").split("."))
        guesses = [block.at(written) for block in blocks]
        if reached:
            names = [child.name for child in reached.children]
            guesses.append(reached.at((Speller(names).closest(missing[0]) or "", *missing[1:])))
        guesses += [block.at(missing[1:]) for block in blocks if len(missing) > 2]
        for guess in guesses:
            if guess and guess is not value and guess not in blocks:
                return guess
        queue = [reached] if reached and reached.parent else []
        queue += blocks[:-1] or blocks
        for block in queue:
            found = block.at(missing)
            if found and found is not value and found not in blocks:
                return found
            if len(queue) < _MOST_SEARCHED:
                queue += (child for child in block.children if isinstance(child.node, Mapping))
        return None

    def _dollarless(self, node: Node, text: str, value: Value) -> Iterator[Finding]:
        for match in _DOLLARLESS.finditer(text):
            key = match[1]
            # A lone name is usually a field for `str.format`, unless a path starts with it.
            starts_path = match.start() == 0 and text.startswith("/", match.end())
            is_used = starts_path and f"${{{key}}}" in node.source.text
            if not ("." in key or is_used) or not self.surroundings.interpolates:
                continue
            found = value.look_up(key, Interpolation(*match.span(), None, (key,)))
            if isinstance(found, Value):
                span, mended = node.find(match[0]), f"${{{key}}}"
                yield Finding(
                    span,
                    f"`{match[0]}` is no reference without a `$` before it",
                    help=f"write `{mended}`",
                    related=[(found.key, "the key that it names")],
                    severity=Severity.WARNING,
                    fix=Fix(span, mended) if span.written == match[0] else None,
                )


def _broken(value: Value) -> tuple[Broken, ...]:
    value.data  # noqa: B018 - reading it follows its references
    return value.broken


def _span_of(value: Value, reference: Interpolation) -> Span:
    node = value.node
    assert isinstance(node, Scalar)
    text = node.text[reference.start : reference.end]
    return node.find(text, node.text.count(text, 0, reference.start))


def _malformed(node: Scalar, error: GrammarError) -> Finding:
    opening = node.find("${", node.text.count("${", 0, error.start))
    if error.unclosed:
        return Finding(opening, "this `${` is never closed", help="add the missing `}`")
    help = "write `${a.b}` or `${resolver:arguments}`; for the text itself, write `\\${`"
    return Finding(opening, "OmegaConf cannot read this reference", help=help)


def _cycle(broken: Broken) -> Finding:
    """The same finding from whichever value the cycle is entered."""
    cycle = broken.cycle
    first = cycle.index(min(cycle, key=lambda value: (value.node.source.path, value.node.start)))
    cycle = cycle[first:] + cycle[:first]
    if broken.reached:
        message = f"`{cycle[0].path}` refers to `{broken.reached.path}`, which contains it"
    else:
        steps = " -> ".join(value.path for value in (*cycle, cycle[0]))
        message = f"`{cycle[0].path}` refers to itself: {steps}"
    return Finding(
        cycle[0].node,
        message,
        help="give one of them a value of its own" if len(cycle) > 1 else None,
        related=[(value.node, "continues the cycle") for value in cycle[1:]],
    )
