"""Validates values against a schema, and maps each error back to its key or value.

jsonschema is slow to import and to run, so it is given only what does not plainly fit.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cfglint.compose.values import Value
from cfglint.python.parts import Json, types_of
from cfglint.schema.scalars import converted, has_type, plainly_fits
from cfglint.schema.schema import Schema, SchemaError
from cfglint.syntax.nodes import Mapping, Node, Scalar, Sequence
from cfglint.syntax.scalars import UNKNOWN


class Violation(NamedTuple):
    """`keyword` is the one that failed.

    A key that `part` does not declare has `stray`, and a bare key over a section has `erased`.
    """

    keyword: str
    value: Value
    part: Json
    schema: Schema
    root: Value
    detail: str = ""  # the key that is missing, or jsonschema's own words


class Validation:
    def __init__(self, root: Value, schema: Schema, *, complete: bool) -> None:
        self.root = root
        self.schema = schema
        self.complete = complete
        self.violations: list[Violation] = []
        self.declared: dict[Scalar | None, Any] = {}  # what the schema says of each key it knows
        try:
            self._check(root, schema.document)
        except RecursionError:
            raise SchemaError("its references go round in a circle") from None

    def _report(self, keyword: str, value: Value, part: Json, detail: str = "") -> None:
        self.violations.append(Violation(keyword, value, part, self.schema, self.root, detail))

    def _check(self, value: Value, part: Any) -> None:
        if part is True or part == {}:
            return
        node = value.node
        if part is False:
            self._report("false", value, {})
        elif not self.schema.is_plain(part):
            self._check_indirect(value, part)
        elif isinstance(node, Scalar):
            if "x-section" in part and node.plain and not node.text:
                self._report("erased", value, part)
            elif not plainly_fits(data := converted(value, part, self.schema), part):
                self._check_misfit(value, data, part)
        elif isinstance(node, Mapping | Sequence):
            if "enum" in part or not has_type({} if isinstance(node, Mapping) else [], part):
                self._delegate(value, part)
            elif isinstance(node, Mapping):
                self._check_block(value, node, part)
            elif "items" in part:
                for item in value.children:
                    self._check(item, part["items"])

    def _check_misfit(self, value: Value, data: Any, part: Json) -> None:
        """The two commonest faults need no jsonschema, whose import outlasts checking a file."""
        if not has_type(data, part):
            self._report("type", value, part)
        elif isinstance(data, str) and "enum" in part:
            self._report("enum", value, part)
        else:
            self._delegate(value, part)

    def _check_indirect(self, value: Value, part: Json) -> None:
        options = self.schema.options(part)
        if options[0] is part:
            self._delegate(value, part)
        elif len(options) == 1:
            self._check(value, options[0])
        elif value.known:
            self._check_options(value, part, options)

    def _check_options(self, value: Value, part: Json, options: list[Any]) -> None:
        """The value fits one of the options, or is judged by the one that it comes closest to."""
        before, attempts = self.violations, []
        for option in options:
            self.violations = []
            self._check(value, option)
            attempts.append(self.violations)
            if not self.violations:
                break
        self.violations = before
        refusals = [[v for v in found if v.value is value and v.part] for found in attempts]
        of_its_type = [
            found
            for found, refused in zip(attempts, refusals, strict=True)
            if not any(violation.keyword == "type" for violation in refused)
        ]
        choices = [
            choice
            for refused in refusals
            for violation in refused
            if violation.keyword == "enum"
            for choice in violation.part["enum"]
        ]
        source = {name: part[name] for name in ("x-source",) if name in part}
        if not of_its_type:
            wanted = [name for found in refusals for v in found for name in types_of(v.part)]
            self._report("type", value, source | {"type": wanted})
            return
        for violation in min(of_its_type, key=len):
            if violation.value is value:
                all_choices = {"enum": choices} if violation.keyword == "enum" else {}
                violation = violation._replace(part=source | violation.part | all_choices)
            self.violations.append(violation)

    def _check_block(self, block: Value, node: Mapping, part: Json) -> None:
        declared, others = part.get("properties", {}), part.get("additionalProperties")
        watches = "x-strays" in part or "x-removed" in part or "x-renamed" in part
        watches |= others is None and self.schema.kind == "user"
        is_respelt = "x-dashes" in part or "x-prefix" in part
        for written, (key, below) in node.entries.items():
            name = declared_name(written, part) if is_respelt else written
            inner = declared.get(name)
            if inner is None:
                if (others is False or watches) and (child := block.child(written)):
                    self._report("stray", child, part)
                inner = others
            elif inner or self.schema.kind != "code":  # else the code has only let it pass
                self.declared[key] = inner
            if inner or name in declared:
                self._check_entry(block, written, below, inner)
        for name in part.get("required", ()):
            if name not in node.entries and all(
                declared_name(k, part) != name for k in node.entries
            ):
                self._report_missing(block, part, name)
        if "x-chosen-by" in part and (selector := block.child(part["x-chosen-by"])):
            self._check(block, part["x-cases"].get(selector.text, True))

    def _check_entry(self, block: Value, name: str, node: Node, part: Any) -> None:
        """Most configs repeat each other's values, so a scalar that fitted once is remembered."""
        mark = None
        if isinstance(node, Scalar) and "${" not in node.text:
            mark = id(part), node.text, node.plain, block.tree.loader.name
            if mark in self.schema.fitting:
                return
        count = len(self.violations)
        if child := block.child(name):
            self._check(child, part)
        if mark and count == len(self.violations):
            self.schema.fitting.add(mark)

    def _report_missing(self, block: Value, part: Json, name: str) -> None:
        node = block.node
        merges_unknown = isinstance(node, Mapping) and not all(
            isinstance(base, Mapping) for base in node.bases
        )
        if self.complete and not merges_unknown:
            self._report("required", block, part, name)

    def _delegate(self, value: Value, part: Json) -> None:
        is_scalar = isinstance(value.node, Scalar) and value.data is not UNKNOWN
        data = converted(value, part, self.schema) if is_scalar else value.plain()
        validator = self.schema.validator
        try:
            if part is not self.schema.document:
                validator = validator.evolve(schema=part)
            errors = list(validator.iter_errors(data))
        except Exception as error:  # a broken reference or pattern shows only when it is reached
            raise SchemaError(f"it cannot be applied: {str(error).splitlines()[0]}") from None
        mistyped = {tuple(error.path) for error in errors if error.validator == "type"}
        for found in errors:
            if found.validator == "type" or tuple(found.path) not in mistyped:
                for telling in _most_telling(found):
                    self._map_back(value, telling)

    def _map_back(self, start: Value, error: Any) -> None:
        value = start
        for step in error.absolute_path:
            value = value.child(str(step)) or value
        keyword, instance = str(error.validator), error.instance
        part = error.schema if isinstance(error.schema, dict) else {}
        is_about_keys = keyword in ("additionalProperties", "unevaluatedProperties", "required")
        if instance is UNKNOWN or (
            not is_about_keys and keyword != "type" and _holds_unknown(instance)
        ):
            return
        if keyword == "required" and isinstance(error.validator_value, list):
            for name in error.validator_value:
                if name not in instance:
                    self._report_missing(value, part, name)
        elif is_about_keys and value.is_mapping:
            for child in value.children:
                if _is_extra(child.name, part, error):
                    self._report("stray", child, part | {"additionalProperties": False})
        elif error.context and all(option.validator == "type" for option in error.context):
            wanted = [name for option in error.context for name in types_of(option.schema)]
            self._report("type", value, part | {"type": wanted})
        else:
            self._report(keyword, value, part, error.message)


def declared_name(written: str, block: Json) -> str:
    """A key as its block declares it, where the loader takes several spellings."""
    name = written.replace("-", "_") if "x-dashes" in block else written
    prefix: str = block.get("x-prefix", "")
    spellings = (name, name.removeprefix(prefix), prefix + name)
    return next((known for known in spellings if known in block.get("properties", ())), name)


def _holds_unknown(data: Any) -> bool:
    if isinstance(data, dict | list):
        return any(map(_holds_unknown, data.values() if isinstance(data, dict) else data))
    return data is UNKNOWN


def _most_telling(error: Any) -> Iterator[Any]:
    """For `anyOf` and `oneOf`, the errors of the only option that is for this kind of value."""
    options: dict[int, list[Any]] = {}
    for inner in error.context:
        options.setdefault(inner.relative_schema_path[0], []).append(inner)
    fitting = [
        errors
        for errors in options.values()
        if not any(inner.validator == "type" and not inner.relative_path for inner in errors)
    ]
    if len(fitting) != 1:
        yield error
        return
    for inner in fitting[0]:
        yield from _most_telling(inner)


def _is_extra(name: str, part: Json, error: Any) -> bool:
    if error.validator == "unevaluatedProperties":
        return repr(name) in error.message
    patterns = part.get("patternProperties", ())
    return name not in part.get("properties", ()) and not any(re.search(p, name) for p in patterns)
