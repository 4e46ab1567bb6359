"""Turns a file into the configs that its loader would build from it."""

from __future__ import annotations

from cfglint.compose.composed import Composed, Composition
from cfglint.compose.presets import find_presets
from cfglint.compose.values import Tree
from cfglint.dialects.dialect import dialect
from cfglint.dialects.recognise import recognise, speaks_of_training
from cfglint.project.project import Project
from cfglint.project.settings import Settings
from cfglint.syntax.nodes import Mapping, Source


def compose(source: Source, project: Project, settings: Settings) -> Composition:
    documents = [document for document in source.documents if isinstance(document, Mapping)]
    composition = Composition(recognise(documents[0]) if documents else dialect("generic"))
    for document in documents:
        found = composition.dialect if document is documents[0] else recognise(document)
        if not found.training or (found.is_generic and not speaks_of_training(document)):
            continue
        root = Tree(document, found.loader).root
        whole = "fragments" not in found.traits
        composition.configs += [
            Composed(source.path, preset.path, preset, found, whole and complete)
            for preset, complete in find_presets(root, found) or [(root, True)]
        ]
    return composition
