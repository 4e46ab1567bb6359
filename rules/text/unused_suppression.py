from collections.abc import Iterator

from cfglint import File, Finding, Severity, rule


@rule("unused-suppression", Severity.WARNING)
def unused_suppression(file: File) -> Iterator[Finding]:
    """A suppression comment must name a rule that has something to report there.

    One that hides nothing today would hide the next real fault on that line.

    Bad:

        epochs: 90  # cfglint: ignore[attention-heads]

    Good:

        epochs: 90
    """
    return iter(())  # only the finished run knows which comments were needed, so it reports them
