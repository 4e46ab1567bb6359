"""Tells a run that was cut short on purpose from a schedule that does not fit."""

from cfglint import Config, Quantity

_LONGEST_TRIAL = {"epochs": 3, "steps": 100, "samples": 0}


def is_trial(config: Config, horizon: Quantity, unit: str) -> bool:
    return config.lies_in("trial") or horizon.value <= _LONGEST_TRIAL[unit]


def is_shortened(schedule: Quantity, horizon: Quantity) -> bool:
    """Whether the run's length was set apart from a schedule that it inherits."""
    ours, theirs = schedule.span, horizon.span
    if ours is None or theirs is None or ours.source is not theirs.source:
        return True
    return schedule.is_inherited and not horizon.is_inherited
