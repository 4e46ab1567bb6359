from collections.abc import Iterator

from cfglint import File, Finding, Severity, rule


@rule("broken-include", Severity.ERROR)
def includes_exist(file: File) -> Iterator[Finding]:
    """A base file, or an entry of a Hydra defaults list, must name a file that can be loaded.

    Reported are a missing file, files that include each other, and a defaults list that Hydra
    refuses. Nothing is said where Python, a plugin or another search path may supply the config.

    Bad:

        # file: config.yaml
        _BASE_: base_resnet.yaml
        # file: base-resnet.yaml
        SOLVER:
          BASE_LR: 0.02

    Good:

        # file: config.yaml
        _BASE_: base-resnet.yaml
    """
    return file.faults("broken-include")
