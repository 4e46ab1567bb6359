from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule


@rule("sweep-range", Severity.ERROR)
def ranges_mean_what_they_say(config: Config) -> Iterator[Finding]:
    """A sweep's range must run upwards, and be written in the units of its distribution.

    `log_uniform` takes exponents as bounds; `log_uniform_values` takes the values themselves.

    Bad:

        method: random
        parameters:
          lr: {distribution: log_uniform, min: 0.0001, max: 0.1}

    Good:

        method: random
        parameters:
          lr: {distribution: log_uniform_values, min: 0.0001, max: 0.1}
    """
    return config.declared_faults("sweep-range")
