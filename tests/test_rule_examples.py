"""Each rule's manual has a `Bad:` and a `Good:` block. `# file: NAME` starts a file in one."""

import re
from textwrap import dedent

import pytest

from cfglint.checking.registry import all_rules

# A rule about a change needs two revisions: its manual has `Before:` and `After:`, and a test.
RULES = [r for r in all_rules().values() if r.family != "plugins" and "\nBefore:" not in r.manual]


def example(manual, heading):
    block = re.search(rf"(?m)^{heading}:\n\n((?:    .*\n?|\n)+)", manual)
    assert block, f"the manual has no {heading}: block"
    # Invisible characters are spelt <U+200B>, so that the manual can show them.
    text = re.sub(r"<U\+(\w+)>", lambda code: chr(int(code[1], 16)), dedent(block[1]))
    first, *named = re.split(r"(?m)^# file: (.+)\n", text)
    files = dict(zip(named[::2], named[1::2], strict=True))
    return files | ({"config.yaml": first} if first.strip() else {})


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_the_bad_example_draws_this_rule_alone(rule, lint):
    findings = lint(example(rule.manual, "Bad"), "--min-severity", "note")
    assert {finding["rule"] for finding in findings} == {rule.id}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_the_good_example_is_clean(rule, lint):
    """It is written over the bad one, so it repeats only the files that change."""
    files = example(rule.manual, "Bad") | example(rule.manual, "Good")
    assert lint(files, "--min-severity", "note") == []
