import re
from collections.abc import Iterator

from cfglint import Config, Finding, Fix, Severity, rule
from cfglint.quantities.figures import Figures


@rule("out-of-range", Severity.WARNING)
def numbers_are_plausible(config: Config) -> Iterator[Finding]:
    """A probability cannot be above 1, and a rate or epsilon such as `3e4` has lost its minus sign.

    This needs no schema: it goes by the common names of such keys.

    Bad:

        lr: 3.0e+4
        dropout: 10

    Good:

        lr: 3.0e-4
        dropout: 0.1
    """
    for scope in config.scopes:
        yield from _above_one(scope)
        yield from _lost_minus(scope)


def _above_one(scope: Figures) -> Iterator[Finding]:
    for value in scope.values("share"):
        for item in value.children if value.is_list else [value]:
            if item.number is not None and item.number > 1:
                mend = (
                    f"{item} percent is written {item.number / 100:g}"
                    if item.number < 100
                    else None
                )
                yield Finding(item, f"`{value.name}` runs from 0 to 1, but is {item}", help=mend)


def _lost_minus(scope: Figures) -> Iterator[Finding]:
    for role in ("lr", "base_lr", "min_lr", "small_number"):
        for value in scope.values(role):
            if spelt := re.fullmatch(r"([0-9.]+[eE])\+?(0?[3-9]|1[0-9])", value.span.written):
                mended = f"{spelt[1]}-{spelt[2]}"
                yield Finding(
                    value,
                    f"`{value.name}` is {value}, which looks like a lost minus sign",
                    help=f"did you mean {mended}?",
                    fix=Fix(value.span, mended),
                )
