"""Settings: `cfglint.toml`, or `[tool.cfglint]` in `pyproject.toml`, under the command's flags."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from cfglint.findings.finding import SEVERITIES, Severity
from cfglint.project.walk import is_inside, patterns
from cfglint.spelling import did_you_mean, listed

VERSION = 1
COMMAND_LINE = "the command line"


class UsageError(Exception):
    """Bad arguments or settings. The message says how to mend them."""


Reader = Callable[[Any, str], Any]


def expect(kind: type | tuple[type, ...], description: str) -> Reader:
    def read(value: Any, name: str) -> Any:
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            raise UsageError(f"`{name}` must be {description}, not {value!r}")
        return value

    return read


def list_of(item: Reader) -> Reader:
    return lambda value, name: [item(entry, name) for entry in expect(list, "a list")(value, name)]


def table_of(item: Reader) -> Reader:
    def read(value: Any, name: str) -> dict[str, Any]:
        table = expect(dict, "a table")(value, name)
        return {key: item(entry, f"{name}.{key}") for key, entry in table.items()}

    return read


def one_of(choices: dict[Any, Any]) -> Reader:
    def read(value: Any, name: str) -> Any:
        if not isinstance(value, str | int) or value not in choices:
            raise UsageError(f"`{name}` must be {listed(choices, 'or')}, not {value!r}")
        return choices[value]

    return read


def record(fields: dict[str, Reader], required: Iterable[str] = ()) -> Reader:
    def read(value: Any, name: str) -> dict[str, Any]:
        table, prefix = expect(dict, "a table")(value, name), f"{name}." if name else ""
        require_known(table, fields, "setting", prefix)
        if missing := [key for key in required if key not in table]:
            raise UsageError(f"`{name}` needs `{missing[0]}`")
        return {key: fields[key](entry, prefix + key) for key, entry in table.items()}

    return read


def require_known(names: Iterable[str], known: Iterable[str], noun: str, prefix: str = "") -> None:
    known = list(known)
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known)
            raise UsageError(f"unknown {noun} `{prefix}{name}`" + (f"; {hint}" if hint else ""))


def _glob(value: Any, name: str) -> Any:
    try:
        patterns([TEXT(value, name)])
    except ValueError:
        raise UsageError(f"`{name}` has a pattern that cannot be read: {value!r}") from None
    return value


def _by_glob(item: Reader) -> Reader:
    return lambda value, name: {
        _glob(pattern, name): entry for pattern, entry in table_of(item)(value, name).items()
    }


TEXT = expect(str, "text")
_SEVERITY = one_of(SEVERITIES)
FIELDS: dict[str, Reader] = {
    "version": one_of({VERSION: VERSION}),
    "select": list_of(TEXT),
    "ignore": list_of(TEXT),
    "exclude": list_of(_glob),
    "per-file-ignores": _by_glob(list_of(TEXT)),
    "severity": table_of(_SEVERITY),
    "min-severity": _SEVERITY,
    "fail-on": _SEVERITY,
    "parser": one_of({"auto": "auto", "ruamel": "ruamel"}),
    "schema": TEXT,
    "schemas": _by_glob(TEXT),
    "defaults-file": TEXT,
    "python": TEXT,
    "no-cache": expect(bool, "true or false"),
}
# These describe one launch, so a settings file cannot hold them.
FLAGS = FIELDS | {"set": list_of(TEXT), "world-size": expect(int, "a whole number")}


class Layer:
    """The settings from one place. Their paths and patterns are relative to `folder`."""

    def __init__(self, values: dict[str, Any], folder: str, origin: str) -> None:
        self.folder = folder
        self.origin = origin
        try:
            self.values: dict[str, Any] = record(FLAGS if origin == COMMAND_LINE else FIELDS)(
                values, ""
            )
        except UsageError as error:
            raise UsageError(f"{origin}: {error}") from None

    def matches(self, globs: Iterable[str], path: str) -> bool:
        inside = is_inside(path, self.folder)
        relative = os.path.relpath(path, self.folder) if inside else path
        return bool(_compiled(tuple(globs)).match_file(relative))


@cache
def _compiled(globs: tuple[str, ...]) -> Any:
    return patterns(list(globs))


class Settings:
    """What holds in one folder. A flag replaces a single setting, and adds to ignores."""

    def __init__(self, layers: list[Layer]) -> None:
        self.layers = layers  # the strongest first
        self.min_severity: Severity = self.get("min-severity", Severity.WARNING)
        self.fail_on: Severity = self.get("fail-on", Severity.WARNING)
        self.severities: dict[str, Severity] = {
            rule: severity
            for _, table in reversed(self.each("severity"))
            for rule, severity in table.items()
        }

    def each(self, name: str) -> list[tuple[Layer, Any]]:
        return [(layer, layer.values[name]) for layer in self.layers if name in layer.values]

    def get(self, name: str, default: Any = None) -> Any:
        return next((value for _, value in self.each(name)), default)

    def path(self, name: str) -> str | None:
        paths = (os.path.join(layer.folder, value) for layer, value in self.each(name))
        return next(map(os.path.normpath, paths), None)

    def selects(self, rule: str) -> bool:
        for layer in self.layers:
            if rule in layer.values.get("ignore", ()):
                return False
            if "select" in layer.values:
                return rule in layer.values["select"]
        return True

    def ignores(self, rule: str, path: str) -> bool:
        return not self.selects(rule) or any(
            rule in rules and layer.matches([glob], path)
            for layer, table in self.each("per-file-ignores")
            for glob, rules in table.items()
        )

    def excludes(self, path: str) -> bool:
        return any(layer.matches(globs, path) for layer, globs in self.each("exclude"))

    def schema_for(self, path: str) -> tuple[Layer, str] | None:
        """The schema that the user names for a file; of several patterns, the last wins."""
        for layer in self.layers:
            for glob, schema in reversed(layer.values.get("schemas", {}).items()):
                if layer.matches([glob], path):
                    return layer, schema
            if "schema" in layer.values:
                return layer, layer.values["schema"]
        return None


def rules_named(layer: Layer) -> list[str]:
    values = layer.values
    lists = [values.get(name, ()) for name in ("select", "ignore", "severity")]
    return [
        rule for rules in (*lists, *values.get("per-file-ignores", {}).values()) for rule in rules
    ]


def settings_in(folder: str) -> Layer | None:
    for name in ("cfglint.toml", "pyproject.toml"):
        path = os.path.join(folder, name)
        if os.path.isfile(path) and (layer := read_settings(path)):
            return layer
    return None


def read_settings(path: str) -> Layer | None:
    """None for a `pyproject.toml` without our table."""
    shared = os.path.basename(path) == "pyproject.toml"
    origin = os.path.relpath(path)
    try:
        with open(path, "rb") as stream:
            data = stream.read()
        if shared and b"cfglint" not in data:
            return None
        if sys.version_info >= (3, 11):
            import tomllib
        else:
            import tomli as tomllib
        values = tomllib.loads(data.decode("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{origin}: {getattr(error, 'strerror', None) or error}") from None
    if shared:
        tools = values.get("tool")
        if not isinstance(tools, dict) or "cfglint" not in tools:
            return None
        values = tools["cfglint"]
    return Layer(values, os.path.dirname(path), origin)
