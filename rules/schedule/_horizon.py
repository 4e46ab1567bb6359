"""Tells a run that was cut short on purpose from a schedule that does not fit."""

from cfglint import Config, Quantity
from cfglint.syntax.nodes import Source

_LONGEST_TRIAL = {"epochs": 3, "steps": 100, "samples": 0}


def is_trial(config: Config, horizon: Quantity, unit: str) -> bool:
    return config.lies_in("trial") or horizon.value <= _LONGEST_TRIAL[unit]


def is_shortened(config: Config, schedule: Quantity, horizon: Quantity) -> bool:
    """Whether the run's length was set apart from a schedule that it inherits."""
    ours, theirs = schedule.span, horizon.span
    if ours is None or theirs is None:
        return True
    if ours.source is not theirs.source:
        return _nearness(config, ours.source) <= _nearness(config, theirs.source)
    return schedule.is_inherited and not horizon.is_inherited


def _nearness(config: Config, source: Source) -> int:
    """Overrides, which have no documents, come after the config's file, and it after the rest."""
    return 2 if not source.documents else int(source.path == config.file.path)
