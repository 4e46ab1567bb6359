from collections.abc import Iterator

from cfglint import File, Finding, Severity, rule


@rule("broken-include", Severity.ERROR)
def includes_exist(file: File) -> Iterator[Finding]:
    """A base file, or an entry of a Hydra defaults list, must name a file that can be loaded.

    Reported are a missing file, files that include each other, and a defaults list that Hydra
    refuses. Nothing is said where Python, a plugin or another search path may supply the config.

    Bad:

        # file: config.yaml
        defaults:
          - optimizer: adamm
          - _self_
        # file: optimizer/adam.yaml
        lr: 0.001

    Good:

        # file: config.yaml
        defaults:
          - optimizer: adam
          - _self_
    """
    return file.faults("broken-include")
