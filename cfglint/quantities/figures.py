"""What follows from a config's keys: its depth, devices, batch and rate."""

from __future__ import annotations

import math
from functools import cached_property

from cfglint.compose.values import Value
from cfglint.dialects import data
from cfglint.quantities.quantity import Quantity, counts, product, total
from cfglint.quantities.roles import Roles
from cfglint.spelling import words

MODEL_PARALLEL = ("tensor_parallel", "pipeline_parallel", "context_parallel")

Row = dict[str, int]


class Figures(Roles):
    """Each figure is None where it cannot be told."""

    @cached_property
    def model(self) -> Row:
        """The row of the model table that the model's name selects."""
        name = self.value("model_name")
        if name is None:
            return {}
        table = data.load("models") | self.dialect.fields.get("models", {})
        rows: dict[tuple[str, ...], Row] = {words(known): row for known, row in table.items()}
        return rows.get(words(name.text or ""), {})

    def of_model(self, fact: str) -> Quantity | None:
        name = self.value("model_name")
        if name is None or fact not in self.model:
            return None
        return Quantity(self.model[fact], str(name), name.sources)

    @cached_property
    def depth(self) -> Quantity | None:
        if self.has("layers"):
            return self.count("layers")
        if self.has("stage_depths"):
            return total(self.value("stage_depths"))
        return self.of_model("layers")

    @cached_property
    def stage_layers(self) -> list[int] | None:
        """The layers on each stage, where a list gives them."""
        value = self.value("layers_per_stage")
        split = counts(value)
        if value is None or not split:
            return None
        # Under a vague name such a list may hold device numbers or split points instead.
        is_sorted = len(split) > 1 and split == sorted(split)
        is_rising = is_sorted and (split[0] == 0 or len(set(split)) == len(split))
        return None if is_rising and "layers" not in words(value.name) else split

    @cached_property
    def stages(self) -> Quantity | None:
        """The devices that one copy of the model is pipelined over."""
        if self.has("devices_per_replica"):
            return self.count("devices_per_replica")
        value, split = self.value("layers_per_stage"), self.stage_layers
        if value is None or split is None or len(split) < 2:
            return None
        halves = 2 if "decoder_layers" in self.model else 1
        return Quantity(len(split) // halves, "stages", value.sources)

    @cached_property
    def model_parallel(self) -> Quantity | None:
        """The devices that share one copy of the model."""
        if self.dialect.is_generic and self.has("unread_parallel"):
            return None
        return self.stages or product(*map(self.factor, MODEL_PARALLEL))

    @cached_property
    def devices(self) -> Quantity | None:
        if self.has("world_size"):
            size = self.count("world_size")  # 1 is often a placeholder that the launcher replaces
            return None if size and size.value == 1 and self.dialect.is_generic else size
        if not self.has("nodes") and not self.has("devices_per_node"):
            return product(self.count("replicas"), self.model_parallel)
        nodes, local = self.count("nodes"), self.devices_per_node
        if local and self.dialect.is_generic and not _is_per_node(self.value("devices_per_node")):
            # `num_gpus` may count one node's devices or all of them.
            is_one_node = nodes.value == 1 if nodes else self.complete and not self.has("nodes")
            return local if is_one_node else None
        return product(nodes, local)

    @cached_property
    def devices_per_node(self) -> Quantity | None:
        value = self.value("devices_per_node")
        if value and (ids := counts(value)):
            return Quantity(len(ids), value.name, value.sources)
        return self.count("devices_per_node")

    @cached_property
    def data_parallel(self) -> Quantity | None:
        if self.has("replicas"):
            return self.count("replicas")
        devices, shared = self.devices, self.model_parallel
        if devices is None or shared is None or devices.value % shared.value:
            return None
        if shared.value == 1:
            return devices
        working = f"{devices.working or devices} / {shared}"
        sources = devices.sources + shared.sources
        return Quantity(devices.value // shared.value, "replicas", sources, working)

    @cached_property
    def global_batch(self) -> Quantity | None:
        if self.has("global_batch"):
            return self.count("global_batch")
        return product(self.count("micro_batch"), self.factor("accumulation"), self.data_parallel)

    @property
    def reference_batch(self) -> Quantity | None:
        """The batch that a base rate is for. The program fixes it, so even a fragment knows it."""
        fixed = self.dialect.defaults.get("reference_batch")
        return self.count("reference_batch") or (Quantity(fixed) if fixed else None)

    @cached_property
    def effective_rate(self) -> Quantity | None:
        """The rate once the program has scaled it."""
        base, batch = self.positive("base_lr"), self.global_batch
        if base is None or self.has("lr"):
            return self.positive("lr")
        reference, law = self.reference_batch, self.value("scaling_law")
        if batch is None or reference is None:
            return None
        ratio, working = batch.value / reference.value, f"{batch} / {reference}"
        if law and law.data == "sqrt":
            ratio, working = math.sqrt(ratio), f"sqrt({working})"
        return Quantity(base.value * ratio, base.name, base.sources, f"{base} x {working}")

    def horizon(self, unit: str) -> Quantity | None:
        """Where the schedule ends, in `epochs`, `steps` or `samples`."""
        if self.has(f"decay_{unit}"):
            return self.positive(f"decay_{unit}")
        has_rounds = self.has("epochs") or self.has("episodes")
        if unit == "steps" and has_rounds and self.dialect.is_generic:
            return None  # these may be the steps of one epoch or episode
        return self.positive(unit)


def _is_per_node(value: Value | None) -> bool:
    return value is not None and not {"node", "trainer"}.isdisjoint(words(value.path))
