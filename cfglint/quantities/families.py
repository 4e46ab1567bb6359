"""Groups sibling configs that train the same thing at different scales."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from cfglint.quantities.members import Member

Key = Callable[[Member], Hashable]


def find_families(members: Iterable[Member]) -> list[list[Member]]:
    runs = [
        member
        for member in members
        if (member.micro or member.written_batch)
        and (member.rate or member.accumulation)
        and not member.is_smoke_test
    ]
    # An identity is dear, so it is worked out only for configs that may have kin.
    return [
        family
        for alike in _spanning_scales(runs, lambda member: member.outline)
        for family in _spanning_scales(alike, lambda member: member.identity)
    ]


def _spanning_scales(members: list[Member], key: Key) -> list[list[Member]]:
    groups = grouped(members, key)
    return [group for group in groups if len({member.scale for member in group}) > 1]


def grouped(members: Iterable[Member], key: Key) -> list[list[Member]]:
    groups: dict[Hashable, list[Member]] = {}
    for member in members:
        groups.setdefault(key(member), []).append(member)
    return list(groups.values())
