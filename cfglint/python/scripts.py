"""The scripts that a config is launched with, and the keys that they cannot run without."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from cfglint.compose.values import Value
from cfglint.project.python_text import Place
from cfglint.python.application import Application
from cfglint.python.codebase import Codebase
from cfglint.syntax.nodes import Source

_FEWEST_READS = 4
_PRESENT_SHARE = 0.8
_MOST_SCRIPTS = 4


class Launch(NamedTuple):
    script: str
    missing: dict[str, Place]  # dotted keys, with the place that reads each


def launches(root: Value, source: Source, code: Codebase, application: Application) -> list[Launch]:
    """Of the scripts that name the config or that its comments launch, those that fit it."""
    stem = os.path.splitext(os.path.basename(source.path))[0]
    folder = os.path.dirname(source.path)
    lines = _launch_lines(source.text, stem)
    scripts = _scripts_in(lines, application) or application.files("configs", stem)
    if not scripts or len(scripts) > _MOST_SCRIPTS:
        return []
    from cfglint.python.demands import demands

    found = []
    for script in scripts:
        for reads in code.modules.extract(script, demands) or ():
            absent = {key: [script, line] for key, line in reads.items() if _lacks(root, key)}
            present = sum(root.get(key) is not None for key in reads)
            share = 0.5 if any(stem in line for line in lines) else _PRESENT_SHARE
            if present >= max(_FEWEST_READS, share * (present + len(absent))):
                given = application.names("writes") | set(re.findall(r"(\w+)=", " ".join(lines)))
                # A folder beside the config is a group, of which the launch picks an option.
                given |= {key for key in absent if os.path.isdir(os.path.join(folder, key))}
                missing = {k: v for k, v in absent.items() if k.rpartition(".")[2] not in given}
                found.append(Launch(script, missing))
    if len({launch.script for launch in found}) < len(scripts):
        return [Launch(launch.script, {}) for launch in found]  # another may need other keys
    return found


def _lacks(root: Value, key: str) -> bool:
    """Whether the last step of a path is the one that fails."""
    above, _, name = key.rpartition(".")
    block = root.get(above) if above else root
    return block is not None and block.is_mapping and block.child(name) is None


def _launch_lines(text: str, stem: str) -> list[str]:
    comments = re.findall(r"(?m)^#(.*)", re.sub(r"\\\r?\n#", " ", text))
    return [line for line in comments if "--c" in line or (stem in line and "python" in line)]


def _scripts_in(lines: list[str], application: Application) -> list[str]:
    found = []
    for line in lines:
        # The script is the last word before the flag that gives the config.
        for word in reversed(re.findall(r"[\w./-]+", line.partition("--c")[0])):
            tail = os.sep + os.path.normpath(word.removesuffix(".py")) + ".py"
            paths = application.by_stem.get(os.path.basename(tail)[:-3], ())
            if paths := [path for path in paths if path.endswith(tail)]:
                found.append(min(paths, key=len))
                break
    return list(dict.fromkeys(found))
