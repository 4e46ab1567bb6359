from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule


@rule("schedule-lengths", Severity.ERROR)
def parts_fill_the_run(config: Config) -> Iterator[Finding]:
    """The parts of a composite schedule must add up to the whole run.

    Bad:

        config:
          OPTIMIZER:
            param_schedulers:
              lr:
                name: composite
                schedulers: [{name: linear}, {name: cosine}]
                lengths: [0.1, 0.8]

    Good:

        config:
          OPTIMIZER:
            param_schedulers:
              lr:
                name: composite
                schedulers: [{name: linear}, {name: cosine}]
                lengths: [0.1, 0.9]
    """
    return config.declared_faults("schedule-lengths")
