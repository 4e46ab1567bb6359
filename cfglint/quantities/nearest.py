"""The nearest sizes that would fit, in words for a finding's help."""

from __future__ import annotations

from cfglint.spelling import listed

_FARTHEST = 10_000


def nearest_multiples(number: float, unit: float) -> str:
    """`96 or 104`: the multiples of `unit` just below and above `number`."""
    below = int(number // unit * unit)
    return listed((multiple for multiple in (below, below + int(unit)) if multiple > 0), "or")


def nearest_divisors(number: float, near: float) -> str:
    """`8 or 12`: the divisors of `number` just below and above `near`."""
    start = int(min(near, number))
    downwards = range(start, max(start - _FARTHEST, 0), -1)
    upwards = range(start + 1, min(start + _FARTHEST, int(number)) + 1)
    found = (next((n for n in way if number % n == 0), None) for way in (downwards, upwards))
    return listed(filter(None, found), "or")
