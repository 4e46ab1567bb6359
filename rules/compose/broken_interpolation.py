from collections.abc import Iterator

from cfglint import File, Finding, Severity, rule


@rule("broken-interpolation", Severity.ERROR)
def references_resolve(file: File) -> Iterator[Finding]:
    """A `${reference}` must lead to a value in the composed config.

    Reported are a reference to a key that no file can supply, a cycle, a brace that is never
    closed, and `{a.b}` that lacks its `$`. OmegaConf follows a reference only when it is read, so
    the failure can come hours into a run. A reference starts at the root of the composed config,
    not of its file; `${.name}` starts beside the key.

    Bad:

        lr: 0.001
        data:
          batch_size: 32
        run_name: batch_${data.batchsize}

    Good:

        lr: 0.001
        data:
          batch_size: 32
        run_name: batch_${data.batch_size}
    """
    return file.faults("broken-interpolation")
