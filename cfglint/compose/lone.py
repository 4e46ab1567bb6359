"""Judges the references of a config that no defaults list places, from the little that is known."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from cfglint.compose.code_hints import CodeHints
from cfglint.compose.composed import Names
from cfglint.compose.merging import leaves, may_define
from cfglint.compose.references import is_variable, typo_of, wanted_path
from cfglint.compose.values import Broken, Value
from cfglint.dialects.dialect import Dialect
from cfglint.dialects.recognise import recognise
from cfglint.project.project import Project
from cfglint.syntax.nodes import Mapping, Node, Scalar

_ABSOLUTE = re.compile(r"(?<!\\)\$\{ *([A-Za-z_][\w-]*(?:\.[\w-]+)*) *\}")
_OMEGACONF_ONLY = re.compile(r"\$\{(?:\.|oc\.|hydra:|now:)")


def absolute_references(node: Mapping) -> set[Names]:
    """The plain `${a.b}` in a tree. One that names its own key can only mean another file's."""
    return {
        tuple(key.split("."))
        for names, leaf in leaves(node)
        if isinstance(leaf, Scalar) and "${" in leaf.text
        for key in _ABSOLUTE.findall(leaf.text)
        if not is_variable(key) and key != ".".join(names)
    }


def implied_mount(node: Mapping) -> Names:
    """`(training,)` for a file that calls its own `model.size` by `${training.model.size}`."""
    foreign = [names for names in absolute_references(node) if names[0] not in node.entries]
    inward = Counter(n[0] for n in foreign if len(n) > 2 and may_define(node, n[1:]))
    every = Counter(names[0] for names in foreign)
    return next(((head,) for head, count in inward.most_common(1) if 2 * count > every[head]), ())


class Lone:
    """Python may merge such a file with any other, so a missing key takes strong evidence."""

    def __init__(self, node: Mapping, dialect: Dialect, project: Project, *, whole: bool) -> None:
        self.node = node
        self.dialect = dialect
        self.project = project
        self.whole = whole  # nothing says that the file is a part of something larger
        self.is_certain = dialect.loader.name == "omegaconf"

    @cached_property
    def _heads(self) -> tuple[int, int]:
        """How many of the top-level keys that references start from are here, and are not."""
        heads = {names[0] for names in absolute_references(self.node)} - {"hydra"}
        here = len(heads & self.node.entries.keys())
        return here, len(heads) - here

    @cached_property
    def interpolates(self) -> bool:
        text = self.node.source.text
        return self.is_certain or self._heads[0] > 0 or bool(_OMEGACONF_ONLY.search(text))

    def excuses(self, value: Value, broken: Broken) -> bool:
        here, absent = self._heads
        stands_alone = self.whole and (here > absent or (self.is_certain and absent <= 1))
        if broken.cycle:
            is_relative = broken.key.startswith(".")
            return not (stands_alone or is_relative or len(broken.cycle) > 1)
        if broken.reached is None:
            return not (stands_alone and self.is_certain)
        path = wanted_path(broken)
        is_inward = broken.key.startswith(".") and self.whole and not absent
        if path[0] == "hydra" or not (stands_alone or is_inward or typo_of(broken)):
            return True
        first_absent = (*broken.reached.names, broken.missing[0])
        return (
            f"{'.'.join(path)}=" in self.node.source.text  # its usage note says to pass it
            or self._defined_elsewhere(path)
            or self.project.shared(CodeHints).sets(first_absent)
        )

    def _defined_elsewhere(self, path: Names) -> bool:
        key = re.compile(rb"%s[\"']? *:" % re.escape(path[-1].encode(errors="replace")))
        for file in self.project.yaml_files:
            if file != self.node.source.path and key.search(self.project.read(file)):
                other = self.project.document(file)
                if other and may_define(other, path) and not self._is_rival(other):
                    return True
        return False

    def _is_rival(self, other: Node) -> bool:
        """Whether a file is launched instead of this one, rather than merged with it."""
        if not self.is_certain or not isinstance(other, Mapping):
            return False
        shared = self.node.entries.keys() & other.entries.keys()
        return 2 * len(shared) > len(self.node.entries) or recognise(other) is self.dialect
