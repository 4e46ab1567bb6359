"""The output formats, each a module of this package with a `render` function."""

from __future__ import annotations

from importlib import import_module

from cfglint.report.report import Report

FORMATS = ("text", "concise", "json", "github")


def render(format: str, report: Report) -> str:
    text: str = import_module(f"cfglint.report.{format}").render(report)
    return text
