from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule
from cfglint.quantities.nearest import nearest_divisors, nearest_multiples
from cfglint.quantities.networks import Network
from cfglint.quantities.quantity import quantity


@rule("attention-heads", Severity.ERROR)
def heads_divide_width(config: Config) -> Iterator[Finding]:
    """The attention heads must divide the model's width, and key-value heads the attention heads.

    Each head takes an equal slice of the width, unless the config gives a head size of its own.
    Where nothing shows the network to be a transformer this is a note, since graph networks give
    every head the whole width.

    Bad:

        hidden_size: 768
        num_attention_heads: 10

    Good:

        hidden_size: 768
        num_attention_heads: 12
    """
    for network in config.networks:
        if not network.is_attention_free:
            yield from _width_faults(network)
            yield from _group_faults(network)
    yield from config.declared_faults("attention-heads")


def _width_faults(network: Network) -> Iterator[Finding]:
    heads, width = network.count("heads"), network.count("width")
    if not heads or not width or not width.value % heads.value or network.has_head_size:
        return
    if width.value < 2 * heads.value:  # too narrow to be the attention's own
        return
    # Of several widths, it may be another that the attention uses.
    others = map(quantity, network.values("width"))
    if any(other is None or not other.value % heads.value for other in others):
        return
    counts = nearest_divisors(width.value, heads.value)
    widths = nearest_multiples(width.value, heads.value)
    yield Finding(
        heads,
        f"{heads} heads do not divide a width of {width}",
        related=[width],
        help=f"use {counts} heads, or a width of {widths}",
        severity=None if network.is_transformer else Severity.NOTE,
    )


def _group_faults(network: Network) -> Iterator[Finding]:
    heads, groups = network.count("heads"), network.count("kv_heads")
    if heads and groups and heads.value % groups.value:
        yield Finding(
            groups,
            f"{heads} attention heads do not divide over {groups} key-value heads",
            related=[heads],
            help=f"use {nearest_divisors(heads.value, groups.value)}",
        )
