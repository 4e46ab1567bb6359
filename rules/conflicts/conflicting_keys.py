from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule


@rule("conflicting-keys", Severity.ERROR)
def settings_go_together(config: Config) -> Iterator[Finding]:
    """Two settings that the framework refuses together must not both be on.

    Each dialect lists the pairs that its framework's own validators reject. Empty, zero and false
    values count as not set, and `auto` as unknown.

    Bad:

        output_dir: out
        per_device_train_batch_size: 4
        fp16: true
        bf16: true

    Good:

        output_dir: out
        per_device_train_batch_size: 4
        fp16: false
        bf16: true
    """
    return config.declared_faults("conflicting-keys")


@settings_go_together.also
def one_half_precision(config: Config) -> Iterator[Finding]:
    fp16, bf16 = config.flag("fp16"), config.flag("bf16")
    if fp16 and bf16 and fp16.parent is bf16.parent and config.dialect.is_generic:
        message = "fp16 and bf16 are both switched on, and only one can hold"
        yield Finding(
            bf16, message, related=[fp16], help="switch one off", severity=Severity.WARNING
        )
