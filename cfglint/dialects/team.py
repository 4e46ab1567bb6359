"""A dialect with what a team's settings add to it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from cfglint.dialects.dialect import Dialect, dialect
from cfglint.project.settings import Settings, UsageError, require_known

_TABLES = ("spellings", "models", "machines")


@lru_cache(maxsize=256)
def with_settings(base: Dialect, settings: Settings) -> Dialect:
    tables = {name: settings.get(name, {}) for name in _TABLES}
    if not base.training or not any(tables.values()):
        return base
    try:
        _require_quantities(tables["spellings"])
    except UsageError as error:
        raise UsageError(f"{settings.each('spellings')[0][0].origin}: {error}") from None
    own_keys = [
        key.rpartition(".")[2].lstrip("/") for keys in tables["spellings"].values() for key in keys
    ]
    tables["spellings"] = {
        role: keys + base.spellings.get(role, []) for role, keys in tables["spellings"].items()
    }
    added = {name: base.fields.get(name, {}) | table for name, table in tables.items()}
    return Dialect(base.name, base.fields | added, frozenset(own_keys))


def _require_quantities(names: Iterable[str]) -> None:
    quantities = dialect("generic").spellings
    for name in names:
        meant = next((role for role, keys in quantities.items() if name in keys), None)
        if meant and name not in quantities:
            raise UsageError(f"unknown quantity `spellings.{name}`; did you mean `{meant}`?")
    require_known(names, quantities, "quantity", "spellings.")
