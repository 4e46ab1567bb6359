from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule


@rule("attention-heads", Severity.ERROR)
def heads_divide_width(config: Config) -> Iterator[Finding]:
    """The attention heads must divide the model's width.

    Each head takes an equal slice of the width, unless the config gives a head size of its own.

    Bad:

        hidden_size: 768
        num_attention_heads: 10

    Good:

        hidden_size: 768
        num_attention_heads: 12
    """
    for network in config.networks:
        width, heads = network.count("width"), network.count("heads")
        if width and heads and not network.has("head_size") and width.value % heads.value:
            yield Finding(heads, f"{heads} heads do not divide a width of {width}", related=[width])
