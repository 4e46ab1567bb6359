"""Decides which schema a config answers to when the user names none."""

from __future__ import annotations

from functools import cache

from cfglint.compose.composed import Composed
from cfglint.dialects import data
from cfglint.dialects.dialect import Dialect
from cfglint.project.project import Project
from cfglint.project.settings import Settings
from cfglint.schema.schema import Schema


def schema_for(config: Composed, project: Project, settings: Settings) -> Schema | None:
    return shipped_schema(config.dialect)


@cache
def shipped_schema(dialect: Dialect) -> Schema | None:
    name = next((name for name in dialect.lineage if name in data.names_in("keys")), None)
    return Schema(data.load(f"keys/{name}"), "shipped", dialect.title) if name else None
