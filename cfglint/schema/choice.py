"""Decides which schema a config answers to when the user names none."""

from __future__ import annotations

from functools import cache

from cfglint.compose.composed import Composed
from cfglint.dialects import data
from cfglint.dialects.dialect import Dialect
from cfglint.project.project import Project
from cfglint.project.settings import Settings, UsageError
from cfglint.schema.defaults import DefaultsFiles
from cfglint.schema.schema import Schema, SchemaError
from cfglint.schema.validate import Validation


def validations_of(
    config: Composed, named: Schema | None, project: Project, settings: Settings
) -> list[Validation]:
    schema = named or schema_for(config, project, settings)
    return [Validation(config.root, schema, complete=config.complete)] if schema else []


def schema_for(config: Composed, project: Project, settings: Settings) -> Schema | None:
    shipped = shipped_schema(config.dialect)
    return _from_defaults(config, project, settings, shipped) or shipped


def _from_defaults(
    config: Composed, project: Project, settings: Settings, shipped: Schema | None
) -> Schema | None:
    files, path = project.shared(DefaultsFiles), settings.path("defaults-file")
    if path is None:
        return files.found(config, shipped)
    if shipped and "x-defaults-file" not in shipped.document:
        return None  # another framework's file, in the same project
    try:
        return files.named(path, shipped)
    except SchemaError as error:
        layer, name = settings.each("defaults-file")[0]
        raise UsageError(f"{layer.origin}: the defaults file {name} is unusable: {error}") from None


@cache
def shipped_schema(dialect: Dialect) -> Schema | None:
    name = next((name for name in dialect.lineage if name in data.names_in("keys")), None)
    if name is None:
        return None
    document = data.load(f"keys/{name}")
    return Schema(document, "shipped", document["title"])
