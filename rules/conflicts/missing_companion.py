from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule


@rule("missing-companion", Severity.ERROR)
def settings_have_what_they_need(config: Config) -> Iterator[Finding]:
    """A setting that works only together with another must have it.

    A key that is absent counts as missing only if no other file can supply it.

    Bad:

        base_model: example/small-lm
        sequence_len: 2048
        adapter: qlora

    Good:

        base_model: example/small-lm
        sequence_len: 2048
        adapter: qlora
        load_in_4bit: true
    """
    return config.declared_faults("missing-companion")
