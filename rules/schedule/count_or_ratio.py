from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule


@rule("count-or-ratio", Severity.WARNING)
def counts_and_ratios_are_not_swapped(config: Config) -> Iterator[Finding]:
    """A key for a share of the run must not hold a count, nor a key for a count a share.

    Some programs read a count below 1 as a share, so that is a note where the framework is unknown.

    Bad:

        lr: 1.0e-4
        warmup_ratio: 500

    Good:

        lr: 1.0e-4
        warmup_steps: 500
    """
    traits = config.dialect.traits
    for scope in config.scopes:
        ratio, steps = scope.positive("warmup_ratio"), scope.positive("warmup_steps")
        if ratio and ratio.value > 1:
            message = f"`{ratio.name}` is a share of the run, from 0 to 1, but {ratio} is a count"
            yield Finding(ratio, message, help="write a share, or use the key for warm-up steps")
        if steps and steps.value < 1 and "fractional-steps" not in traits:
            yield Finding(
                steps,
                f"`{steps.name}` counts steps, but {steps} is a share of the run",
                help="write a whole number, or use the key for a warm-up ratio",
                severity=Severity.NOTE if config.dialect.is_generic else None,
            )
    yield from config.declared_faults("count-or-ratio")
