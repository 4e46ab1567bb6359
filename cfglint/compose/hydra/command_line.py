"""Overrides as Hydra takes them: on a command line, or as the parameters of a sweep."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from cfglint.compose.composed import BROKEN_OVERRIDE, Fault, Names
from cfglint.compose.hydra.folder import Folder
from cfglint.compose.hydra.launch import Request, is_builtin
from cfglint.compose.hydra.listing import Choice, Entry, Place
from cfglint.compose.overrides import Override
from cfglint.compose.values import Value
from cfglint.findings.finding import Finding
from cfglint.spelling import Names as Speller
from cfglint.syntax.nodes import Mapping, Scalar, Sequence


def with_groups(
    request: Request, overrides: list[Override], folder: Folder
) -> tuple[Request, list[Entry], list[Override]]:
    """The request once the overrides of groups are in it; those as entries; and the others."""
    entries, others = [], []
    for override in overrides:
        group, has_package, package = override.key.written.partition("@")
        value = override.value
        if isinstance(value, Mapping) or not (folder.has_group(group) or is_builtin(group)):
            others.append(override)
            continue
        items = value.items if isinstance(value, Sequence) else [value] if value else []
        choices = tuple(
            Choice(item.text if isinstance(item, Scalar) else "???", item)
            for item in (items if override.sign != "~" else ())
        )
        named = package if has_package else None
        entry = Entry(override.key, group, choices, named, True, isinstance(value, Sequence))
        entries.append(entry)
        if override.sign.startswith("+"):
            request = request._replace(added=(*request.added, entry))
        else:
            request = request.choosing(Place().key_of(entry), entry)
    return request, entries, others


def swept_keys(
    root: Value, path: str, folder: Folder, may_exist: Callable[[Names], bool]
) -> Iterator[Fault]:
    """A sweep's parameters, written in the file at `path`, that override nothing."""
    for block in ("hydra.sweeper.params", "hydra.sweeper.search_space"):
        for parameter in root.select(f"{block}.*"):
            key, name = parameter.key, parameter.name
            if key is None or key.source.path != path or not name[:1].isalpha():
                continue
            names = tuple(name.split("."))
            is_group = "@" in name or "/" in name or folder.has_group(name)
            if is_group or "[" in name or root.at(names) or may_exist(names):
                continue
            holder = root.at(names[:-1])
            if holder and not holder.known:
                continue
            meant = holder and Speller(c.name for c in holder.children).closest(names[-1])
            moved = (value.path for value in root.walk() if value.name == names[-1])
            path_meant = ".".join((*names[:-1], meant)) if meant else next(moved, None)
            help = f"did you mean `{path_meant}`?" if path_meant else f"to add it, write `+{name}`"
            message = f"the config has no `{name}` for the sweep to override"
            yield BROKEN_OVERRIDE, Finding(key, message, help=help)
