from collections.abc import Iterator

from cfglint import Config, Finding, Severity, rule
from cfglint.syntax.commands import Flag, split_command

from ._benchmark import command_of


@rule("repeated-flag", Severity.WARNING)
def repeated_flag(config: Config) -> Iterator[Finding]:
    r"""A benchmark's command must not give its script the same flag twice.

    The last one wins, so whoever edits the first changes nothing. Flags that are plainly collected
    are fine: short ones, those given three times or more, and those that take `key=value`.

    Bad:

        resnet_train:
          cmd: python3 train.py --epochs 2 --seed 1 --epochs 90
          data:
            loss:
              regexp: 'loss: (\S+)'

    Good:

        resnet_train:
          cmd: python3 train.py --seed 1 --epochs 90
          data:
            loss:
              regexp: 'loss: (\S+)'
    """
    command = command_of(config)
    uses: dict[str, list[Flag]] = {}
    for flag in split_command(command).flags if command else ():
        uses.setdefault(flag.name, []).append(flag)
    for name, flags in uses.items():
        takes_pairs = any("=" in word.text for flag in flags for word in flag.values)
        if len(flags) == 2 and name.startswith("--") and not takes_pairs:
            yield Finding(
                flags[1].span,
                f"{name} is given twice, and the last wins",
                help="keep only one",
                related=[(flags[0].span, "first given here")],
            )
