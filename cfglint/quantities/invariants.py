"""The invariants in a team's settings, as checks like those that a dialect declares."""

from __future__ import annotations

from cfglint.project.settings import Settings, UsageError
from cfglint.quantities.checks import Check
from cfglint.quantities.expressions import ExpressionError, compile_expression, placeholders


def invariants_for(path: str, settings: Settings) -> list[Check]:
    """Those that apply to a file. An unusable one is an error even where it does not apply."""
    checks = []
    for layer, invariants in settings.each("invariants"):
        for invariant in invariants:
            expression, message = invariant["check"], invariant.get("message", "")
            for text in (expression, *placeholders(message)):
                _require_usable(text, layer.origin)
            if not invariant.get("files") or layer.matches(invariant["files"], path):
                plain = f"`{expression}` does not hold".replace("{", "(").replace("}", ")")
                severity = str(invariant.get("severity", ""))
                checks.append(
                    {"unless": expression, "message": message or plain, "severity": severity}
                )
    return checks


def _require_usable(expression: str, origin: str) -> None:
    try:
        compile_expression(expression)
    except ExpressionError as error:
        raise UsageError(f"{origin}: `{expression}` is no usable expression: {error}") from None
