from collections.abc import Iterator

from cfglint import File, Finding, Severity, rule


@rule("package-header", Severity.ERROR)
def header_comes_first(file: File) -> Iterator[Finding]:
    """Hydra reads a `# @package` header only before every other line.

    After a comment, `---` or a byte-order mark it is an ordinary comment. The file's keys then land
    under its group's name, where nothing reads them, and the run goes on with the old values.

    Bad:

        # file: config.yaml
        defaults:
          - _self_
          - experiment: null
        lr: 0.001
        # file: experiment/fast.yaml
        # A higher rate.
        # @package _global_
        lr: 0.003

    Good:

        # file: experiment/fast.yaml
        # @package _global_
        # A higher rate.
        lr: 0.003
    """
    return file.faults("package-header")
