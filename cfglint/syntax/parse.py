"""A file to its tree, or to the reason why it has none."""

from __future__ import annotations

import codecs
import os
import re
import stat
from bisect import bisect_right
from collections.abc import Callable

from cfglint.syntax.builder import LimitExceeded, TreeBuilder
from cfglint.syntax.errors import Fault, ParseError, explain
from cfglint.syntax.nodes import Source, Span
from cfglint.syntax.yaml_events import read_with_libyaml, read_with_ruamel, where_safe_load_stops

MAX_BYTES = 10 * 2**20

_LARGEST_REREAD = 2**18  # ruamel.yaml is twenty times slower, and PyYAML has refused the file
_TEMPLATE_MARK = r"(?<![$\w'\"])\{(?:\{|%|#\s)|<%"


class Parsed:
    """What reading one file gave. With a `fault`, or as a `template`, it has no documents."""

    def __init__(self, source: Source, fault: Fault | None = None) -> None:
        self.source = source
        self.tree = TreeBuilder(source)
        self.fault = fault
        self.refusal: Fault | None = None  # read here, but the usual loader stops at it
        self.comment: Fault | None = None  # the first in a JSON file, which only Hjson allows
        self.template = False  # or JSON Lines: anything that is not meant to load as it stands


def parse_file(path: str, parser: str = "auto") -> Parsed:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return refused(path, "unreadable", "this is not a regular file")
        with open(path, "rb", buffering=0) as stream:
            data = stream.read(min(status.st_size, MAX_BYTES) + 1)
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
    if source.is_json:
        return _parse_json(source)
    import yaml

    fast = parser == "auto" and yaml.__with_libyaml__
    parsed = _attempt(source, read_with_libyaml if fast else read_with_ruamel)
    is_small = len(source.text) <= _LARGEST_REREAD
    if fast and is_small and parsed.fault and parsed.fault.kind == "syntax":
        lenient = _attempt(source, read_with_ruamel)
        # To ruamel.yaml a bare glob such as *.py is an alias.
        stopped = parsed.fault.span.start
        misread = any(alias.start == stopped for alias in lenient.tree.undefined_aliases)
        if not lenient.fault and not misread:
            if not lenient.template and where_safe_load_stops(source.text) is not None:
                lenient.refusal = parsed.fault
            return lenient
        parsed.tree = TreeBuilder(source)
    return parsed


def separating_tab(source: Source) -> Fault | None:
    """A tab between the parts of a line: libyaml takes it, and `yaml.safe_load` does not."""
    if "\t" not in source.text or not re.search(r"(?m)^[^#\n\t]*\t", source.text):
        return None
    at = where_safe_load_stops(source.text)
    if at is None or not source.text.startswith("\t", at):
        return None
    message = "a tab stands where YAML wants a space"
    return Fault("syntax", Span(source, at, at + 1), message, "use spaces")


def _parse_json(source: Source) -> Parsed:
    from cfglint.syntax.json_events import JsonError, JsonReader, NotOneDocument

    parsed = Parsed(source)
    reader = JsonReader(parsed.tree)
    try:
        reader.read()
    except LimitExceeded as error:
        return Parsed(source, _limit(source, error))
    except JsonError as error:
        return Parsed(source, error.fault)
    except NotOneDocument:
        parsed = Parsed(source)
        parsed.template = True
    else:
        parsed.refusal, parsed.comment = reader.trailing_comma, reader.comment
    return parsed


def _limit(source: Source, error: LimitExceeded) -> Fault:
    return Fault("limit", Span(source, error.offset, error.offset + 1), str(error))


def _attempt(source: Source, read: Callable[[TreeBuilder], None]) -> Parsed:
    parsed = Parsed(source)
    try:
        read(parsed.tree)
        if not parsed.tree.has_nested_braces:
            return parsed
        parsed.template = True
    except LimitExceeded as error:
        parsed.fault = _limit(source, error)
    except ParseError as error:
        parsed.template = _is_template(parsed.tree, error.offset)
        parsed.fault = None if parsed.template else explain(source, error, parsed.tree.texts)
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
