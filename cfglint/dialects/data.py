"""The data files under `schemas/`."""

from __future__ import annotations

import json
import os
from functools import cache
from typing import Any

import cfglint

FOLDER = next(
    folder
    for folder in (os.path.join(path, "schemas") for path in cfglint.__path__)
    if os.path.isdir(folder)
)


@cache
def load(name: str) -> Any:
    with open(os.path.join(FOLDER, f"{name}.json"), "rb") as stream:
        return json.load(stream)


@cache
def names_in(folder: str) -> list[str]:
    files = os.listdir(os.path.join(FOLDER, folder))
    return sorted(name.removesuffix(".json") for name in files if name.endswith(".json"))


@cache
def word_list(name: str) -> frozenset[str]:
    """One of the vocabularies in `words.json`."""
    return frozenset(load("words")[name].split())
