from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cfglint import Config, Finding, Fix, Severity, Siblings, rule
from cfglint.syntax.scalars import spell_number

if TYPE_CHECKING:
    from cfglint.quantities.families import Member
    from cfglint.quantities.laws import Law


@rule("lr-scaling", Severity.WARNING)
def rates_keep_their_law(siblings: Siblings) -> Iterator[Finding]:
    """Configs that train one thing at several scales should keep one law for the learning rate.

    Presets of a file, or files of a folder, are a family if they differ only in scale, schedule,
    speed and naming. The law is the one that most of them keep: a constant rate, one that the
    program multiplies by the workers, or one that grows with the batch or its square root. Sweeps
    are left alone, and so is a rate anywhere between constant and linear when the family is small.
    A config is also compared with its base file, with a reference batch that it states, and with
    a law declared in settings.

    Bad:

        one_node: {nodes: 1, batch_size: 32, accumulation_steps: 8, lr: 0.004}
        two_nodes: {nodes: 2, batch_size: 32, accumulation_steps: 4, lr: 0.004}
        four_nodes: {nodes: 4, batch_size: 32, accumulation_steps: 2, lr: 0.04}

    Good:

        one_node: {nodes: 1, batch_size: 32, accumulation_steps: 8, lr: 0.004}
        two_nodes: {nodes: 2, batch_size: 32, accumulation_steps: 4, lr: 0.004}
        four_nodes: {nodes: 4, batch_size: 32, accumulation_steps: 2, lr: 0.004}
    """
    if not siblings.scalings:
        return
    from cfglint.quantities.outliers import rate_outliers

    for scaling in siblings.scalings:
        for member, witnesses, voters in rate_outliers(scaling):
            others = scaling.describe(witnesses, voters)
            yield _off_law(member, witnesses[0], others, scaling.law)


@rates_keep_their_law.also
def rate_suits_its_reference_batch(config: Config) -> Iterator[Finding]:
    return config.declared_faults("lr-scaling")


def _off_law(member: Member, witness: Member, others: str, law: Law | None) -> Finding:
    rate, theirs = member.rate, witness.rate
    assert rate and theirs
    if law is None:  # of a pair, either may be the wrong one
        return Finding(
            member.own(rate),
            f"the rate is {rate} here and {theirs} in {others}, {_no_reason(member, witness)}",
            related=[(theirs, witness.name)],
            help="one of the two is probably a slip",
        )
    fitting = spell_number(rate.value * law.constant(witness) / law.constant(member))
    if law.name == "per-worker":
        ours, usual = (spell_number(law.constant(one)) for one in (member, witness))
        message = f"this trains at {ours}, but the rate times the workers is {usual} in {others}"
        label = f"{rate} x {member.workers} workers = {ours}"
    elif law.name == "constant":
        message, label = f"the rate is {rate} here, but {theirs} in {others}", ""
    else:
        growth = "in step with" if law.name == "linear" else "with the square root of"
        message = f"the rate is {rate} here, but it grows {growth} the batch in {others}"
        label = f"at a batch of {member.batch}"
    where = member.own(rate)
    is_editable = (
        where is rate and rate.span and rate.span.written.strip("\"'") == str(member.rate_key)
    )
    return Finding(
        where,
        message,
        label=label if where is rate else "",
        related=[rate, (theirs, witness.name)],
        help=f"{fitting} would match",
        fix=Fix(rate.span.find(str(member.rate_key)), fitting)
        if is_editable and rate.span
        else None,
    )


def _no_reason(member: Member, witness: Member) -> str:
    if member.self_scaled:
        return "though the program scales it to the batch itself"
    return f"which batches of {member.batch} and {witness.batch} do not explain"
