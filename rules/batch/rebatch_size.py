from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule


@rule("rebatch-size", Severity.ERROR)
def rebatching_fits_a_step(config: Config) -> Iterator[Finding]:
    """A rebatching loader's workers cannot load more samples at a time than one step takes.

    Bad:

        finetune:
          batch_size: 8
          gradient_accumulation_count: 16
          replica: 4
          blr: 5.0e-4
          async_type: rebatch
          rebatched_worker_size: 1024

    Good:

        finetune:
          batch_size: 8
          gradient_accumulation_count: 16
          replica: 4
          blr: 5.0e-4
          async_type: rebatch
          rebatched_worker_size: 256
    """
    return config.declared_faults("rebatch-size")
