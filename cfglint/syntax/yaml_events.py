"""Feeds the builder from libyaml, the fast path, or from ruamel.yaml, the reference."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from cfglint.syntax.builder import MAX_NODES, TOO_DEEP, TOO_MANY, LimitExceeded, TreeBuilder
from cfglint.syntax.errors import ParseError


def read_with_libyaml(builder: TreeBuilder) -> None:
    from yaml import YAMLError
    from yaml._yaml import CParser

    text = builder.source.text
    try:
        # Counting in C refuses a huge file long before the builder could.
        if len(text) > MAX_NODES and CParser(text).raw_parse() > MAX_NODES + 8:
            raise LimitExceeded(TOO_MANY)
        _feed(builder, iter(CParser(text).get_event, None))
    except YAMLError as error:
        parsed = _parse_error(error)
        if getattr(error, "position", None) is not None:  # libyaml's reader counts bytes
            parsed.offset = len(text.encode()[: parsed.offset].decode(errors="ignore"))
        if "depth" in parsed.problem:
            raise LimitExceeded(TOO_DEEP, parsed.offset) from None
        raise parsed from None


def read_with_ruamel(builder: TreeBuilder) -> None:
    from ruamel.yaml import YAML

    try:
        _feed(builder, YAML(typ="rt", pure=True).parse(builder.source.text))
    except LimitExceeded:
        raise
    except Exception as error:  # on odd input it also raises assertion and overflow errors
        raise _parse_error(error) from None


def where_safe_load_stops(text: str) -> int | None:
    """`yaml.safe_load` uses PyYAML's own parser, which differs a little from libyaml."""
    import yaml

    try:
        for _ in yaml.parse(text, yaml.SafeLoader):
            pass
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        return _parse_error(error).offset
    return None


def _feed(builder: TreeBuilder, events: Iterable[Any]) -> None:
    text = builder.source.text
    scalar = builder.scalar
    flow: list[bool] = []
    for event in events:
        kind = type(event).__name__
        if kind == "ScalarEvent":
            start, end, style = event.start_mark.index, event.end_mark.index, event.style
            value = event.value
            if style == ">":
                value = value.replace("\a", "")  # the round-trip scanner's mark for a fold
            if style == ">" or style == "|":
                end = start + len(text[start:end].rstrip())
            elif not style and value and (event.anchor or event.tag):
                start = max(start, text.rfind(value, start, end))
            scalar(value, not style, start, end, event.anchor, event.tag)
        elif kind == "MappingStartEvent" or kind == "SequenceStartEvent":
            start, after = event.start_mark.index, event.end_mark.index
            bracketed = bool(event.flow_style) and text[after - 1 : after] in ("[", "{")
            flow.append(bracketed)
            if bracketed:
                start = after - 1
            builder.open(kind[0] == "M", start, event.anchor, event.tag)
        elif kind == "MappingEndEvent" or kind == "SequenceEndEvent":
            builder.close(event.end_mark.index if flow.pop() else None)
        elif kind == "AliasEvent":
            builder.alias(event.anchor, event.start_mark.index, event.end_mark.index)
        elif kind == "DocumentStartEvent":
            builder.start_document()


def _parse_error(error: Exception) -> ParseError:
    mark, context_mark = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    problem = getattr(error, "problem", None) or getattr(error, "reason", None) or str(error)
    return ParseError(
        problem,
        mark.index if mark else getattr(error, "position", 0),
        getattr(error, "context", None) or "",
        context_mark.index if context_mark else None,
    )
