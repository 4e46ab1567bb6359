"""Turns a parser's complaint into the likely cause, on the line that a person would edit."""

from __future__ import annotations

import re
from typing import NamedTuple

from cfglint.syntax.nodes import Source, Span


class ParseError(Exception):
    def __init__(
        self, problem: str, offset: int, context: str = "", opened: int | None = None
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.offset = offset
        self.context = context
        self.opened = opened


class Fault(NamedTuple):
    """Why a file could not be read. `kind` is `syntax`, `limit` or `unreadable`."""

    kind: str
    span: Span
    message: str
    help: str | None = None


def explain(source: Source, error: ParseError) -> Fault:
    offset = min(error.offset, len(source.text))
    cause = pasted_text(source, offset) or _cause(source, error, offset)
    return Fault("syntax", *cause)


_Cause = tuple[Span, str, str | None]


def pasted_text(source: Source, offset: int) -> _Cause | None:
    if marker := re.search(r"(?m)^(?:<{7}|>{7})(?: .*)?\r?$|^={7}\r?$", source.text):
        span = source.line_at(marker.start())
        return span, "a merge conflict was left in the file", "keep one side and delete the markers"
    fence = re.search(r"(?m)^```", source.text)
    line = source.line_at(fence.start() if fence else offset)
    if line.written.lstrip().startswith("```") and line.start <= offset:
        return line.stripped(), "a Markdown code fence was pasted in", "delete the ``` lines"
    return None


def _cause(source: Source, error: ParseError, offset: int) -> _Cause:
    text, problem = source.text, error.problem
    line = source.line_at(offset)
    here = Span(source, offset, min(offset + 1, line.end))
    opened = offset if error.opened is None else error.opened
    indent = line.written[: len(line.written) - len(line.written.lstrip())]
    if "characters are not allowed" in problem:
        code = f"U+{ord(text[offset : offset + 1] or ' '):04X}"
        return here, f"YAML does not allow the character {code}", "delete it"
    if re.search("an (alias|anchor)", error.context):
        word = re.match(r"\S*", text[opened : line.end])
        name = Span(source, opened, opened + (word.end() if word else 1))
        mend = "put it in quotes if it is text; a name takes letters, digits, - and _"
        return name, f"{name.written} is read as an anchor or alias, and is no valid one", mend
    if "flow" in error.context and text[opened : opened + 1] in ("[", "{") and opened < offset:
        return _in_brackets(source, opened, here)
    if "\t" in indent:
        return line.find("\t"), "a tab is used for indentation", "indent with spaces"
    if here.written == "\t":
        return here, "a tab separates the parts of this line", "use a space"
    if "escape" in problem or "hex" in problem:
        mend = "use single quotes, where a backslash is ordinary text"
        return here, "a backslash in double quotes starts an escape that YAML lacks", mend
    if "quoted scalar" in error.context:
        return Span(source, opened, opened + 1), "this quote is never closed", "close it"
    if "simple key" in error.context:
        mend = "write `key: value`, with a space after the colon, or start a comment with #"
        return source.line_at(opened).stripped(), "this line is not a `key: value` pair", mend
    if "mapping values" in problem:
        return _misplaced_colon(source, line, here)
    if "cannot start any token" in problem:
        return here, f"a value cannot start with {here.written}", "put the value in quotes"
    if "block" in error.context or "document start" in problem:
        return _misplaced_text(source, line, here)
    return here, f"{problem} {error.context}".strip(), None


def _in_brackets(source: Source, opened: int, here: Span) -> _Cause:
    opener = source.text[opened]
    closer = "]" if opener == "[" else "}"
    rest = re.sub(r"(?m)(?:^|\s)#.*", "", source.text[opened:])
    if rest.count(opener) > rest.count(closer):
        return Span(source, opened, opened + 1), f"this {opener} is never closed", f"add {closer}"
    if here.written == "{" and source.text[here.start - 1] == "$":
        return here, "${...} inside brackets is read as a mapping", "put the item in quotes"
    before = _previous_code(source, here.start)
    if before and before.start >= opened and before.written[-1] not in ",[{":
        return before, "a comma is missing after this entry", "end the line with a comma"
    return here, f"a comma or {closer} is missing before this", None


def _misplaced_colon(source: Source, line: Span, here: Span) -> _Cause:
    if re.search(r":\s", source.text[line.start : here.start]):
        return here, "a second colon follows the value", "delete it, or put the value in quotes"
    before = _previous_code(source, here.start)
    if before and not re.search(r":(\s|$)|^- ", before.written):
        mend = "write `key: value`, with a space after the colon, or start a comment with #"
        return before, "this line is not a `key: value` pair", mend
    mend = "line it up with the key above, or remove that key's value"
    return line.stripped(), "this key is indented under a key that already has a value", mend


def _misplaced_text(source: Source, line: Span, here: Span) -> _Cause:
    if not source.text[line.start : here.start].strip():
        mend = "line it up with the other entries of its block"
        return line.stripped(), "this line's indentation matches no block above it", mend
    if here.written == ",":
        return here, "a comma follows the value", "delete it: only [...] and {...} take commas"
    mend = "put the whole value in quotes, or check for an unclosed quote above"
    return here, "text follows the end of the value", mend


def _previous_code(source: Source, offset: int) -> Span | None:
    """The nearest line above that holds more than a comment, without its comment."""
    for number in range(source.position(offset)[0] - 1, 0, -1):
        line = source.line(number)
        comment = re.search(r"(?:^|\s)#", line.written)
        code = (line.part(0, comment.start()) if comment else line).stripped()
        if code.written:
            return code
    return None
