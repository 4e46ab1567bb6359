from collections.abc import Iterator
from typing import Any

from cfglint import Config, File, Finding, Severity, UsageError, Value, rule
from cfglint.quantities.figures import Figures


@rule("invariant", Severity.ERROR)
def team_invariants_hold(config: Config) -> Iterator[Finding]:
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
    yield from _broken(_checks_for(config.file), config.root, config, config.name)


@team_invariants_hold.also
def team_invariants_hold_in_other_files(file: File) -> Iterator[Finding]:
    checks = _checks_for(file)
    for root in file.documents if checks and not file.configs else ():
        yield from _broken(checks, root, Figures({}, file.dialect, False), file.stem)


def _broken(
    checks: list[dict[str, Any]], root: Value, figures: Figures, name: str
) -> Iterator[Finding]:
    if checks:
        from cfglint.quantities.checks import broken_checks

        yield from broken_checks(checks, root, figures, name)


def _checks_for(file: File) -> list[dict[str, Any]]:
    checks = []
    for layer, invariants in file.settings.each("invariants"):
        from cfglint.quantities.checks import invariant_as_check
        from cfglint.quantities.expressions import ExpressionError

        for invariant in invariants:
            try:
                check = invariant_as_check(invariant)
            except ExpressionError as error:
                raise UsageError(f"{layer.origin}: {error}") from None
            if not invariant.get("files") or layer.matches(invariant["files"], file.path):
                checks.append(check)
    return checks
