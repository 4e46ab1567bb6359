"""A command line written in a config, split as a shell would, with each word's place."""

from __future__ import annotations

import re
from typing import NamedTuple

from cfglint.syntax.nodes import Scalar, Span

_WORD = r"""(?:[^\s"'\\]+|"[^"]*"|'[^']*'|\\\S|["'])+"""
_QUOTED = r""""([^"]*)"|'([^']*)'"""
_PYTHON = r"(?:.*/)?python[\d.]*"
_SEPARATORS = ("&&", "||", ";", "|")
_MOST_BLANKS = 2000  # between two words as written; an unbounded search would be quadratic


class Word(NamedTuple):
    text: str  # without its quotes; `{placeholders}` and `$VARIABLES` are left in
    span: Span


class Flag(NamedTuple):
    """`--name value ...` or `--name=value`."""

    name: str
    span: Span
    values: list[Word]


class Command(NamedTuple):
    """`launcher... python [-m] script arguments...`; without `python`, all is launcher."""

    launcher: list[Word]
    script: Word | None
    is_module: bool
    arguments: list[Word]

    @property
    def flags(self) -> list[Flag]:
        """The script's own flags, in order."""
        return flags_in(self.arguments)


def flags_in(words: list[Word]) -> list[Flag]:
    flags: list[Flag] = []
    for word in words:
        if re.match(r"--?[A-Za-z]", word.text):
            name, has_value, value = word.text.partition("=")
            values = [Word(value, word.span.find(value))] if has_value else []
            flags.append(Flag(name, word.span.find(name), values))
        elif flags:
            flags[-1].values.append(word)
    return flags


def split_words(scalar: Scalar) -> list[Word]:
    """A word that is written with escapes gets the span of the whole scalar."""
    source, at, words = scalar.source, scalar.start, []
    for written in re.findall(_WORD, scalar.text):
        start = source.text.find(written, at, min(scalar.end, at + len(written) + _MOST_BLANKS))
        at = at if start < 0 else start + len(written)
        span = scalar if start < 0 else Span(source, start, at)
        words.append(Word(re.sub(_QUOTED, r"\1\2", written), span))
    return words


def split_command(scalar: Scalar) -> Command:
    """The first Python program that the text starts."""
    words = split_words(scalar)
    texts = [word.text for word in words]
    python = next((i for i, text in enumerate(texts) if re.fullmatch(_PYTHON, text)), len(texts))
    script = python + 1
    while script < len(texts) and texts[script].startswith("-"):  # the interpreter's own options
        script += 2 if texts[script] in ("-W", "-X") else 1
    if script >= len(texts) or texts[script - 1] == "-c":
        return Command(words, None, False, [])
    end = next((i for i in range(script, len(texts)) if texts[i] in _SEPARATORS), len(texts))
    return Command(
        words[:python], words[script], texts[script - 1] == "-m", words[script + 1 : end]
    )
