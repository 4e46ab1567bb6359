"""The schemas in force for a file as one document, which an editor can complete from."""

from __future__ import annotations

from typing import Any

from cfglint.project.project import Project
from cfglint.python.parts import Json
from cfglint.schema.schema import Schema

_DRAFT = "https://json-schema.org/draft/2020-12/schema"
_KINDS = {
    "user": "your schema",
    "code": "the project's Python",
    "defaults": "the project's defaults file",
    "shipped": "a schema shipped with cfglint",
}


def exported(schemas: list[tuple[tuple[str, ...], Schema]], project: Project) -> Json:
    """Each schema comes with the path of its block; of two for one block, the first wins."""
    declared = {path for path, it in schemas if it.is_inferred and not it.is_partial}
    schemas = [(path, it) for path, it in schemas if it.kind == "code" or path not in declared]
    document: Json = {}
    for path, schema in schemas:
        part = _located(schema.document, schema, project)
        definitions = {"$defs": part.pop("$defs")} if "$defs" in part else {}
        for name in reversed(path):
            part = {"properties": {name: part}}
        document = _over(document, part | definitions)
    origins = dict.fromkeys(_origin(schema) for _, schema in schemas)
    comment = {"$comment": "; ".join(origins)}
    return {"$schema": _DRAFT} | comment | document | comment  # near the top, and not overruled


def _origin(schema: Schema) -> str:
    version = schema.document.get("x-version") if schema.kind == "shipped" else None
    return f"from {_KINDS[schema.kind]}: {schema.origin}" + (f" ({version})" if version else "")


def _located(part: Any, schema: Schema, project: Project) -> Any:
    """A copy in which each `x-source` is a path and a line."""
    if isinstance(part, list):
        return [_located(item, schema, project) for item in part]
    if not isinstance(part, dict):
        return part
    copy = {name: _located(item, schema, project) for name, item in part.items()}
    if schema.kind != "user" and copy.pop("x-source", None) is not None:
        span = schema.declared_at(part)
        if span and project.holds(span.source.path):
            copy["x-source"] = f"{project.relative(span.source.path)}:{span.line}"
    return copy


def _over(upper: Json, lower: Json) -> Json:
    merged = upper | {name: item for name, item in lower.items() if name not in upper}
    for name in upper.keys() & lower.keys():
        if isinstance(upper[name], dict) and isinstance(lower[name], dict):
            merged[name] = _over(upper[name], lower[name])
    return merged
