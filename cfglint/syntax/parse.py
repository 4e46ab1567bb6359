"""A file to its tree, or to the reason why it has none."""

from __future__ import annotations

import codecs
import os
import re
from bisect import bisect_right
from collections.abc import Callable

from cfglint.syntax.builder import LimitExceeded, TreeBuilder
from cfglint.syntax.errors import Fault, ParseError, explain
from cfglint.syntax.nodes import Source, Span
from cfglint.syntax.yaml_events import read_with_libyaml, read_with_ruamel

MAX_BYTES = 10 * 2**20

_TEMPLATE_MARK = r"(?<![$\w'\"])\{(?:\{|%|#\s)"


class Parsed:
    """What reading one file gave. With a `fault`, or as a `template`, it has no documents."""

    def __init__(self, source: Source, fault: Fault | None = None) -> None:
        self.source = source
        self.tree = TreeBuilder(source)
        self.fault = fault
        self.refusal: Fault | None = None  # read here, but the usual loader stops at it
        self.template = False


def parse_file(path: str, parser: str = "auto") -> Parsed:
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            return refused(path, "unreadable", "this is not a regular file")
        with open(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        return refused(path, "unreadable", f"the file cannot be read: {error.strerror}")
    return parse_bytes(path, data, parser)


def parse_bytes(path: str, data: bytes, parser: str = "auto") -> Parsed:
    if len(data) > MAX_BYTES:
        return refused(path, "limit", f"the file is larger than {MAX_BYTES >> 20} MiB")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return refused(path, "unreadable", "the file is UTF-16, not UTF-8", "save it as UTF-8")
    if b"\0" in data:
        return refused(path, "unreadable", "the file holds NUL bytes: it is binary, or not UTF-8")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        readable = Source(path, error.object[: error.start].decode())
        end = len(readable.text)
        message = f"the file is not UTF-8: byte 0x{error.object[error.start]:02X} is invalid here"
        fault = Fault("unreadable", Span(readable, end, end), message, "save it as UTF-8")
        return Parsed(readable, fault)
    return parse_text(Source(path, text, bom=data.startswith(codecs.BOM_UTF8)), parser)


def refused(path: str, kind: str, message: str, mend: str | None = None) -> Parsed:
    source = Source(path, "")
    return Parsed(source, Fault(kind, Span(source, 0, 0), message, mend))


def parse_text(source: Source, parser: str = "auto") -> Parsed:
    import yaml

    fast = parser == "auto" and yaml.__with_libyaml__
    parsed = _attempt(source, read_with_libyaml if fast else read_with_ruamel)
    if fast and parsed.fault and parsed.fault.kind == "syntax":
        lenient = _attempt(source, read_with_ruamel)
        if not lenient.fault:
            lenient.refusal = parsed.fault
            return lenient
    return parsed


def _attempt(source: Source, read: Callable[[TreeBuilder], None]) -> Parsed:
    parsed = Parsed(source)
    try:
        read(parsed.tree)
        if not parsed.tree.has_nested_braces:
            return parsed
        parsed.template = True
    except LimitExceeded as error:
        parsed.fault = Fault("limit", Span(source, error.offset, error.offset + 1), str(error))
    except ParseError as error:
        parsed.template = _is_template(parsed.tree, error.offset)
        parsed.fault = None if parsed.template else explain(source, error)
    parsed.tree = TreeBuilder(source)
    return parsed


def _is_template(tree: TreeBuilder, stopped: int) -> bool:
    """Whether the parser met Helm or Jinja markup outside strings and comments."""
    source = tree.source
    starts = [text.start for text in tree.texts]
    for line in re.finditer(r"[^\r\n]+", source.text[: source.line_at(stopped).end]):
        code = re.split(r"(?:^|\s)#", line[0], maxsplit=1)[0]
        for mark in re.finditer(_TEMPLATE_MARK, code):
            offset = line.start() + mark.start()
            index = bisect_right(starts, offset) - 1
            if index < 0 or offset >= tree.texts[index].end:
                return True
    # Markup with quotes in it, inside a quoted string, ends that string early.
    return bool(re.search(r"(?<!\$)\{\{[^}]*[\"']", source.line_at(stopped).written))
