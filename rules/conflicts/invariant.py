from collections.abc import Iterator

from cfglint import File, Finding, Severity, UsageError, rule
from cfglint.quantities.figures import Figures


@rule("invariant", Severity.ERROR)
def team_invariants_hold(file: File) -> Iterator[Finding]:
    """An invariant stated in the settings must hold in every config that sets its keys.

    docs/frameworks.md describes the expressions.

    Bad:

        # file: cfglint.toml
        [[invariants]]
        check = "batch_size * replicas == 256"
        # file: train.yaml
        batch_size: 32
        replicas: 4

    Good:

        # file: train.yaml
        batch_size: 32
        replicas: 8
    """
    for layer, invariants in file.settings.each("invariants"):
        from cfglint.quantities.checks import broken_checks, invariant_as_check
        from cfglint.quantities.expressions import ExpressionError

        try:
            checks = [
                (invariant.get("files"), invariant_as_check(invariant)) for invariant in invariants
            ]
        except ExpressionError as error:
            raise UsageError(f"{layer.origin}: {error}") from None
        wanted = [check for globs, check in checks if not globs or layer.matches(globs, file.path)]
        for config in file.configs:
            yield from broken_checks(wanted, config.root, config, config.name)
        for root in () if file.configs else file.documents:
            yield from broken_checks(wanted, root, Figures({}, file.dialect, False), file.stem)
