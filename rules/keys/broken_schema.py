from collections.abc import Iterator

from cfglint import File, Finding, Severity, rule


@rule("broken-schema", Severity.ERROR)
def schema_is_usable(file: File) -> Iterator[Finding]:
    """The schema that a file names must exist, lie in the project and be a valid JSON Schema.

    Otherwise the file only seems to be checked. A schema named by its address is never fetched,
    and is no fault.

    Bad:

        # file: schema.json
        {"properties": {"epochs": {"type": "integer"}}}
        # file: train.yaml
        # yaml-language-server: $schema=shcema.json
        epochs: 90

    Good:

        # file: train.yaml
        # yaml-language-server: $schema=schema.json
        epochs: 90
    """
    file.violations()
    if file.schema_fault:
        yield file.schema_fault
