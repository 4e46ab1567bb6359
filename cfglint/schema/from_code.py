"""Schemas derived from the Python that reads a config."""

from __future__ import annotations

import os
from typing import Any

from cfglint.project.project import Project
from cfglint.python.annotations import Schemas
from cfglint.python.cache import Cache
from cfglint.python.declarations import named_declaration
from cfglint.python.modules import Modules, Symbol
from cfglint.schema.schema import Json, SchemaError


def declared_schema(folder: str, name: str) -> Json:
    """The plain schema of `file.py`, `file.py:Name` or `package.module:Name` in a source folder."""
    folder = os.path.abspath(folder)
    schemas = Schemas(Modules(Project(folder), Cache(enabled=False), None))
    document: Json = _without_sources(_declaration(name, folder, schemas))
    return document


def _declaration(name: str, folder: str, schemas: Schemas) -> Json:
    module, _, inner = name.partition(":")
    if module.endswith(".py"):
        path = os.path.normpath(os.path.join(folder, module))
        if not schemas.modules.project.has_file(path):
            raise SchemaError(f"{module} is not a file of the project")
    elif isinstance(found := schemas.modules.imported(module, folder), Symbol):
        path = found.path
    else:
        raise SchemaError(f"the module {module} is neither in the project nor installed")
    document = named_declaration(path, inner, schemas)
    if document is None:
        wanted = f"class or function `{inner}`" if inner else "argparse options or yacs tree"
        raise SchemaError(f"{module} has no {wanted} that can be read")
    return document


def _without_sources(part: Any) -> Any:
    if not isinstance(part, dict):
        return part
    return {k: _without_sources(v) for k, v in part.items() if k not in ("x-source", "x-family")}
