"""`cfglint explain [RULE]`."""

from __future__ import annotations

from cfglint.checking.registry import all_rules, use_local_rules
from cfglint.cli import console
from cfglint.cli.arguments import Parser
from cfglint.cli.main import CLEAN
from cfglint.project.settings import require_known


def main(arguments: list[str]) -> int:
    parser = Parser("cfglint explain", "List the rules, or describe one.")
    parser.add_argument("rule", nargs="?", metavar="RULE")
    parser.add_rules_flag()
    options = parser.read(arguments)
    use_local_rules(options.rules)
    name, rules = options.rule, all_rules()
    if name is None:
        width = max(map(len, rules))
        lines = [f"{r.id:<{width}}  {r.severity!s:<7}  {r.summary}" for r in rules.values()]
    else:
        require_known([name], rules, "rule")
        lines = [f"{name} ({rules[name].severity})", "", rules[name].manual]
    console.show("\n".join(lines) + "\n")
    return CLEAN
