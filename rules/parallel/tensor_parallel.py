from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule
from cfglint.quantities.nearest import nearest_divisors

_SPLIT = {"kv_heads": "key-value heads", "heads": "attention heads"}


@rule("tensor-parallel", Severity.ERROR)
def ranks_divide_the_heads(config: Config) -> Iterator[Finding]:
    """The tensor-parallel ranks must divide what they share out: heads and feed-forward width.

    Most frameworks also accept more ranks than key-value heads, if they are a multiple of them.

    Bad:

        num_attention_heads: 25
        tensor_parallel_size: 8

    Good:

        num_attention_heads: 25
        tensor_parallel_size: 5
    """
    role = "attention_parallel" if config.has("attention_parallel") else "tensor_parallel"
    ranks, traits = config.count(role), config.dialect.traits
    if ranks is None or ranks.value == 1:
        return
    parts = _SPLIT | ({"ffn_width": "feed-forward units"} if "even-stages" in traits else {})
    for network in config.networks:
        if not network.is_main or network.is_attention_free:
            continue
        for part, noun in parts.items():
            size = network.count(part)
            if size is None or size.value % ranks.value == 0:
                continue
            if part == "kv_heads" and ranks.value % size.value == 0 and "split-kv" not in traits:
                continue
            yield Finding(
                ranks,
                f"{size} {noun} do not divide over {ranks} tensor-parallel ranks",
                related=[size],
                help=f"use {nearest_divisors(size.value, ranks.value)} ranks",
            )
            return
