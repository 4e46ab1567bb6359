from collections.abc import Iterator

from cfglint import File, Finding, Severity, rule
from cfglint.syntax.parse import separating_tab


@rule("syntax", Severity.ERROR)
def syntax(file: File) -> Iterator[Finding]:
    """The file must be readable YAML or JSON.

    The finding names the likely cause, such as a tab, a conflict marker or a missing comma. Files
    that are binary, not UTF-8, larger than 10 MiB, nested over 200 levels or over a million nodes
    with their aliases expanded are reported here too. Helm and Jinja templates and JSON Lines are
    skipped.

    What only a lenient loader reads is a warning, or a note outside training configs, and the file
    is still checked: YAML that PyYAML refuses, or JSON with a trailing comma or a comment. Comments
    pass where the framework reads Hjson.

    Bad:

        optimizer: {
          lr: 0.001
          momentum: 0.9
        }

    Good:

        optimizer: {
          lr: 0.001,
          momentum: 0.9
        }
    """
    parsed = file.parsed
    if fault := parsed.fault:
        yield Finding(fault.span, fault.message, help=fault.help)
        return
    refusal = parsed.refusal
    if file.configs and not refusal and "hjson" not in file.dialect.traits:
        refusal = parsed.comment if file.source.is_json else separating_tab(file.source)
    if refusal:
        loader = "Python's json module" if file.source.is_json else "PyYAML"
        yield Finding(
            refusal.span,
            f"{refusal.message}, so {loader} refuses the file",
            help=refusal.help,
            severity=Severity.WARNING if file.configs else Severity.NOTE,
        )


@syntax.also
def anchor_defined_once(file: File) -> Iterator[Finding]:
    if not file.configs:
        return  # YAML allows it, and loaders outside Python take the latest
    for name, again, first in file.parsed.tree.repeated_anchors:
        yield Finding(
            again,
            f"the anchor &{name} is defined twice, so PyYAML refuses the file",
            help="rename one of them, and the aliases that mean it",
            related=[(first, "first defined here")],
        )
