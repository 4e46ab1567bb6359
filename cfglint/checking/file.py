"""What a rule sees of one file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property

from cfglint.checking.config import Config
from cfglint.compose.composed import Composition
from cfglint.compose.composer import compose
from cfglint.compose.values import Tree, Value
from cfglint.dialects.dialect import Dialect
from cfglint.findings.finding import Finding
from cfglint.project.project import Project
from cfglint.project.python_text import PythonText
from cfglint.project.settings import COMMAND_LINE, Settings, UsageError
from cfglint.schema.schema import Schema, SchemaError
from cfglint.schema.user import UserSchemas, modeline
from cfglint.schema.validate import Validation, Violation
from cfglint.syntax.parse import Parsed


class File:
    def __init__(self, parsed: Parsed, project: Project, settings: Settings) -> None:
        self.parsed = parsed
        self.source = parsed.source
        self.path = parsed.source.path
        self.project = project
        self.settings = settings
        self.schema_fault: Finding | None = None

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def stem(self) -> str:
        return os.path.splitext(os.path.basename(self.path))[0]

    @cached_property
    def composition(self) -> Composition:
        return compose(self.source, self.project, self.settings)

    @property
    def dialect(self) -> Dialect:
        return self.composition.dialect

    @cached_property
    def configs(self) -> list[Config]:
        """Empty for a file that is no training config."""
        return [Config(composed, self) for composed in self.composition.configs]

    @cached_property
    def documents(self) -> list[Value]:
        """The file's own values, before anything is composed with them."""
        return [Tree(document, self.dialect.loader).root for document in self.source.documents]

    def faults(self, rule: str) -> Iterator[Finding]:
        """What went wrong, under one rule, while the file was composed."""
        return (finding for name, finding in self.composition.faults if name == rule)

    def python_mentions(self, name: str) -> bool:
        return self.project.shared(PythonText).mentions(name)

    @cached_property
    def user_schema(self) -> Schema | None:
        schemas = self.project.shared(UserSchemas)
        comment, named = modeline(self.source), self.settings.schema_for(self.path)
        if comment and not (named and named[0].origin == COMMAND_LINE):
            try:
                return schemas.load(os.path.join(os.path.dirname(self.path), comment.written))
            except SchemaError as error:
                self.schema_fault = Finding(comment, f"this schema is unusable: {error}")
                return None
        if named is None:
            return None
        layer, name = named
        try:
            return schemas.load(
                os.path.join(layer.folder, name), trusted=layer.origin == COMMAND_LINE
            )
        except SchemaError as error:
            raise UsageError(f"{layer.origin}: the schema {name} is unusable: {error}") from None

    @cached_property
    def violations(self) -> list[Violation]:
        """Where the file breaks the user's schema or, without one, each config its own."""
        schema = self.user_schema
        if schema is None:
            return [
                violation
                for config in self.configs
                if config.schema
                for violation in Validation(
                    config.root, config.schema, complete=config.complete
                ).violations
            ]
        whole = [config.root for config in self.configs if not config.preset]
        roots = whole if len(whole) == len(self.source.documents) else self.documents
        try:
            return [v for root in roots for v in Validation(root, schema, complete=True).violations]
        except SchemaError as error:
            where = modeline(self.source) or self.source.line(1)
            self.schema_fault = Finding(where, f"the schema {schema.origin} is unusable: {error}")
            return []
