"""The JSON Schema of the Python that a user names as a config's schema."""

from __future__ import annotations

from cfglint.python.annotations import Schemas
from cfglint.python.argparse_options import parser_schema
from cfglint.python.finder import Symbol
from cfglint.python.parts import Json
from cfglint.python.yacs_trees import tree_schema


def named_declaration(path: str, name: str, schemas: Schemas) -> Json | None:
    """A class, a list of classes or a function; with no name, the file's tree or options."""
    modules = schemas.modules
    if not name:
        return tree_schema([path], modules) or parser_schema([path], modules)
    found = modules.named(name, path)
    if not isinstance(found, Symbol):
        return None
    if found.kind == "value":
        return schemas.of_group(found.data["value"], found.place) or tree_schema([path], modules)
    if found.kind == "class":
        return schemas.of_class(found) or schemas.of_call(found)
    return schemas.of_call(found)
