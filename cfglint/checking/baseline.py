"""A record of accepted findings, each known by its path, rule and key."""

from __future__ import annotations

import json
import os
from collections import Counter

from cfglint.checking.workspace import Workspace
from cfglint.findings.diagnostic import Diagnostic
from cfglint.project.settings import UsageError
from cfglint.project.writing import write_file

VERSION = 1

_FIELDS = ("path", "rule", "key")
_Entries = Counter[tuple[str, ...]]


def not_in_baseline(diagnostics: list[Diagnostic], workspace: Workspace) -> list[Diagnostic]:
    """An entry hides as many findings as it counts, the gravest first."""
    baselines: dict[str, _Entries] = {}
    kept = []
    for found in sorted(diagnostics, key=lambda found: -found.severity):
        if path := workspace.settings_of(found.location.path).path("baseline"):
            if path not in baselines:
                baselines[path] = read_baseline(path)
            entry = _entry(found, path)
            if baselines[path][entry]:
                baselines[path][entry] -= 1
                continue
        kept.append(found)
    return sorted(kept, key=lambda found: found.order)


def read_baseline(path: str) -> _Entries:
    name = os.path.relpath(path)
    if not os.path.isfile(path):
        raise UsageError(f"there is no baseline {name}; make it with --write-baseline {name}")
    entries: _Entries = Counter()
    try:
        with open(path, "rb") as stream:
            document = json.load(stream)
        if document["version"] != VERSION:
            raise UsageError(f"{name} is not a version {VERSION} baseline; upgrade cfglint")
        for row in document["baseline"]:
            entries[tuple(str(row[field]) for field in _FIELDS)] += max(int(row.get("count", 1)), 0)
    except OSError as error:
        raise UsageError(f"the baseline {name} cannot be read: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise UsageError(f"{name} is not a baseline: line {error.lineno}: {error.msg}") from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise UsageError(f"{name} is not a baseline that --write-baseline wrote") from None
    return entries


def write_baseline(
    path: str, diagnostics: list[Diagnostic], files: list[str], workspace: Workspace
) -> None:
    """The entries of files and rules that this run left out are kept."""
    checked = set(files)

    def was_left_out(name: str, rule: str) -> bool:
        file = os.path.normpath(os.path.join(os.path.dirname(path), name))
        return os.path.lexists(file) and not (
            file in checked and workspace.settings_of(file).selects(rule)
        )

    older = read_baseline(path) if os.path.isfile(path) and os.path.getsize(path) else {}
    entries = {entry: count for entry, count in older.items() if was_left_out(*entry[:2])}
    entries.update(Counter(_entry(found, path) for found in diagnostics))
    rows = [
        json.dumps(dict(zip(_FIELDS, entry, strict=True)) | ({"count": count} if count > 1 else {}))
        for entry, count in sorted(entries.items())
    ]
    listing = ",".join(f"\n    {row}" for row in rows)
    write_file(path, f'{{\n  "version": {VERSION},\n  "baseline": [{listing}\n  ]\n}}\n'.encode())


def _entry(found: Diagnostic, baseline: str) -> tuple[str, ...]:
    path = os.path.relpath(found.location.path, os.path.dirname(baseline))
    return path.replace(os.sep, "/"), found.rule, found.key
