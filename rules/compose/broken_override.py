from collections.abc import Iterator

from cfglint import File, Finding, Severity, rule


@rule("broken-override", Severity.ERROR)
def overrides_apply(file: File) -> Iterator[Finding]:
    """An override must have something to override, of the same shape.

    This covers `override` in a Hydra defaults list, the parameters of a sweep, a list merged with
    a mapping, and the overrides given with `--set`.

    Bad:

        # file: config.yaml
        defaults:
          - _self_
          - override optimizer: adam
        # file: optimizer/adam.yaml
        lr: 0.001

    Good:

        # file: config.yaml
        defaults:
          - _self_
          - optimizer: adam
    """
    return file.faults("broken-override")
