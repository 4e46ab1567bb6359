"""Groups sibling configs that train the same thing at different scales."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property, lru_cache

from cfglint.compose.values import Value
from cfglint.dialects import data
from cfglint.dialects.dialect import Dialect
from cfglint.quantities.figures import MODEL_PARALLEL, Figures
from cfglint.quantities.quantity import Quantity, product
from cfglint.spelling import words
from cfglint.syntax.builder import unknown_bases
from cfglint.syntax.nodes import Mapping, Opaque, Scalar

_WORKER_ROLES = ("replicas", "world_size", "nodes", "devices_per_node")
_SCALE_ROLES = (*_WORKER_ROLES, "micro_batch", "accumulation", "global_batch")
_SMOKE_TEST_STEPS = 100


class Member:
    """One config, reduced to what decides its family and its vote."""

    def __init__(self, name: str, root: Value, figures: Figures) -> None:
        self.name = name
        self.root = root
        self.figures = figures
        self.self_scaled = figures.has("base_lr") and not figures.has("lr")
        self.rate_key = figures.value("base_lr" if self.self_scaled else "lr")
        self.rate = figures.positive("base_lr" if self.self_scaled else "lr")
        self.micro = figures.count("micro_batch")
        self.accumulation = figures.count("accumulation") if figures.has("accumulation") else None
        self.written_batch = figures.count("global_batch")
        self.epochs = _number(figures.number("epochs"))
        self.steps = _number(figures.positive("steps"))
        self.accumulation_splits_batch = False  # the batch key already holds the accumulated steps

    @cached_property
    def aliases(self) -> list[Opaque]:
        blocks = [self.root.node, *(child.node for child in self.root.children)]
        return [
            base for node in blocks if isinstance(node, Mapping) for base in unknown_bases(node)
        ]

    @cached_property
    def workers(self) -> Quantity | None:
        """Right up to a factor that the family shares: a count of nodes alone will do."""
        figures = self.figures
        if figures.has("replicas") or figures.has("world_size"):
            return figures.data_parallel
        machines = (_machine(alias, figures.dialect) for alias in self.aliases)
        machine = next(filter(None, machines), None)
        factors = [figures.count("nodes")] if figures.has("nodes") else []
        if figures.has("devices_per_node") or machine:
            factors.append(figures.devices_per_node or machine)
        devices, shared = product(*factors), product(*map(figures.factor, MODEL_PARALLEL))
        if not factors or devices is None or shared is None:
            return None
        return devices if shared.value == 1 else Quantity(devices.value / shared.value)

    @property
    def batch(self) -> Quantity | None:
        if self.figures.has("global_batch"):
            return self.written_batch
        steps = (
            Quantity(1) if self.accumulation_splits_batch else self.figures.factor("accumulation")
        )
        return product(self.workers, self.micro, steps)

    @property
    def law_rate(self) -> float:
        """The rate; a self-scaled one per sample of its reference batch."""
        reference = self.figures.reference_batch if self.self_scaled else None
        return (_number(self.rate) or 0) / (_number(reference) or 1)

    @cached_property
    def scale(self) -> tuple[float | None, ...]:
        return tuple(
            map(_number, (self.workers, self.micro, self.accumulation, self.written_batch))
        )

    @cached_property
    def leaves(self) -> dict[str, frozenset[Hashable]]:
        """The paths and values of each class of key, leaving out the rate and the scale."""
        roles = (*_SCALE_ROLES, *MODEL_PARALLEL, "reference_batch")
        taken = {id(self.figures.value(role)) for role in roles} | {id(self.rate_key)}
        dialect = self.figures.dialect
        found: dict[str, set[Hashable]] = {"identity": set(), "performance": set()}
        for path, leaf in _leaves(self.root, ()):
            kind = _class_of(path, dialect)
            if kind in found and id(leaf) not in taken:
                found[kind].add((path, _fingerprint(leaf)))
        for alias in self.aliases:
            found["performance" if _machine(alias, dialect) else "identity"].add(alias.written)
        return {kind: frozenset(leaves) for kind, leaves in found.items()}

    def own(self, wanted: Quantity) -> Quantity:
        """Where to point: at `wanted`, unless it is inherited and the member sets its own scale."""
        node = self.root.node
        for found in (wanted, self.workers, self.micro, self.accumulation, self.written_batch):
            span = found and found.span
            if (
                found
                and span
                and span.source is node.source
                and node.start <= span.start <= node.end
            ):
                return found
        return wanted

    @property
    def hardware(self) -> Hashable:
        """Equal for members that differ in an experiment's settings, not in their machines."""
        sizes = (_number(self.figures.number(role)) for role in (*_WORKER_ROLES, *MODEL_PARALLEL))
        return tuple(sizes), self.leaves["performance"]


def find_families(members: Iterable[Member]) -> list[list[Member]]:
    runs = [
        member
        for member in members
        if (member.micro or member.written_batch)
        and (member.rate or member.accumulation)
        and not is_smoke_test(member)
    ]
    # Comparing all their leaves is dear, so configs are first sorted by the keys that they write.
    shapes = _spanning_scales((_shape(member), member) for member in runs)
    return [
        family
        for shape in shapes
        for family in _spanning_scales((member.leaves["identity"], member) for member in shape)
    ]


def is_smoke_test(member: Member) -> bool:
    return member.steps is not None and member.steps <= _SMOKE_TEST_STEPS


def _shape(member: Member) -> Hashable:
    rate = member.rate_key and member.rate_key.names[len(member.root.names) :]
    roles = tuple(member.figures.has(role) for role in _SCALE_ROLES)
    return member.figures.dialect.name, rate, roles


def _spanning_scales(keyed: Iterable[tuple[Hashable, Member]]) -> list[list[Member]]:
    return [group for group in grouped(keyed) if len({member.scale for member in group}) > 1]


def grouped(keyed: Iterable[tuple[Hashable, Member]]) -> list[list[Member]]:
    groups: dict[Hashable, list[Member]] = {}
    for key, member in keyed:
        groups.setdefault(key, []).append(member)
    return list(groups.values())


def _leaves(block: Value, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Value]]:
    for child in block.children:
        if isinstance(child.node, Mapping) or (child.is_list and _holds_blocks(child)):
            yield from _leaves(child, (*path, child.name))
        else:
            yield (*path, child.name), child


def _holds_blocks(items: Value) -> bool:
    return items.target is items and any(isinstance(item.node, Mapping) for item in items.children)


def _fingerprint(leaf: Value) -> Hashable:
    """A reference counts as written, since what it refers to is a leaf of its own."""
    node = leaf.node
    if isinstance(node, Opaque):
        return node.written
    if isinstance(node, Scalar):
        return node.text if "${" in node.text or leaf.number is None else leaf.number
    return tuple(map(_fingerprint, leaf.children))


@lru_cache(maxsize=65536)
def _class_of(path: tuple[str, ...], dialect: Dialect) -> str:
    last = words(path[-1])
    every = {word for name in path for word in words(name)}

    def vocabulary(name: str) -> frozenset[str]:
        return data.word_list(name).union(dialect.fields.get("words", {}).get(name, ()))

    is_run_name = last == ("name",) and (len(path) == 1 or "run" in every)
    if (
        is_run_name
        or every & vocabulary("cosmetic")
        or vocabulary("cosmetic_endings") & {*last[-1:]}
    ):
        return "cosmetic"
    if vocabulary("schedule") & set(last) or {"min", "lr"} <= set(last):
        return "schedule"
    return "performance" if every & vocabulary("performance") else "identity"


def _machine(alias: Opaque, dialect: Dialect) -> Quantity | None:
    machines = data.load("machines") | dialect.fields.get("machines", {})
    spelt = f"_{'_'.join(words(alias.written))}_"
    for name, devices in machines.items():
        if f"_{'_'.join(words(name))}_" in spelt:
            return Quantity(devices, name)
    return None


def _number(found: Quantity | None) -> float | None:
    return found.value if found else None
