"""Standard output and error."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from cfglint.report.safe import safe


def show(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    with suppress(BrokenPipeError):  # the reader, such as `head`, has seen enough
        sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))
        sys.stdout.flush()


def complain(message: str) -> None:
    with suppress(BrokenPipeError):
        print(f"cfglint: {safe(message)}", file=sys.stderr)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()


def wants_colour(choice: str) -> bool:
    if choice != "auto":
        return choice == "always"
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    return os.environ.get("TERM") != "dumb" and sys.stdout.isatty()
