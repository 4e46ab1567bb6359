from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule


@rule("sequence-parallel", Severity.NOTE)
def sequence_parallel_needs_ranks(config: Config) -> Iterator[Finding]:
    """Sequence parallelism splits work over the tensor-parallel ranks, so it needs more than one.

    This is a warning in NeMo's files, where the library can raise an error, and a note in
    Megatron's, whose launcher switches it off.

    Bad:

        num_layers: 24
        tensor_model_parallel_size: 1
        pipeline_model_parallel_size: 2
        sequence_parallel: true

    Good:

        num_layers: 24
        tensor_model_parallel_size: 2
        pipeline_model_parallel_size: 2
        sequence_parallel: true
    """
    switch, ranks = config.flag("sequence_parallel"), config.count("tensor_parallel")
    if switch and ranks and ranks.value == 1:
        yield Finding(
            switch,
            "sequence parallelism is on, but there is only one tensor-parallel rank",
            related=[ranks],
            help=f"switch it off, or raise {ranks.name}",
        )
