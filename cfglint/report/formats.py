"""The output formats, each a module of this package with a `render` function."""

from __future__ import annotations

import os
from importlib import import_module

from cfglint.report.report import Report

FORMATS = ("text", "concise", "json", "github", "markdown", "sarif", "gitlab", "rdjson")

_BY_SUFFIX = {".json": "json", ".md": "markdown", ".sarif": "sarif", ".rdjson": "rdjson"}


def format_for(path: str) -> str:
    """The format that a file's name asks for."""
    return _BY_SUFFIX.get(os.path.splitext(path)[1].lower(), "text")


def render(format: str, report: Report) -> str:
    text: str = import_module(f"cfglint.report.{format}").render(report)
    return text
