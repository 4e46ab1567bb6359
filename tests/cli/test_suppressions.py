import pytest

WIDTH = "hidden_size: 768\n"
HEADS = "num_attention_heads: 10"
IGNORE = "# cfglint: ignore[attention-heads]"


@pytest.mark.parametrize(
    "text",
    [
        f"{WIDTH}{HEADS}  {IGNORE} on purpose\n",
        f"{WIDTH}  {IGNORE}\n{HEADS}\n",
        f"{WIDTH}{IGNORE} for a reason\n# that takes two lines\n{HEADS}\n",
        f"{WIDTH}{IGNORE}\r\n{HEADS}\r\n",
        f"{WIDTH}{HEADS}  # odd  {IGNORE}",
        f"\ufeff# cfglint: ignore-file[attention-heads]\n{WIDTH}{HEADS}\n",
        f"{WIDTH}{HEADS}\n{HEADS} # cfglint: ignore[duplicate-key, attention-heads]\n",
        "seed: 1  # cfglint: ignore[min-lr, unused-suppression]\n",
        "# cfglint: ignore-file[unused-suppression]\nseed: 1  # cfglint: ignore[min-lr]\n",
        f"note: 'write {IGNORE} there'\nmore: |\n  {IGNORE}\n",
    ],
)
def test_these_are_silent(found, text):
    assert found(text, "--min-severity", "note") == []


def test_a_trailing_comment_does_not_reach_the_next_line(found):
    text = f"hidden_size: 768  {IGNORE}\n{HEADS}\n"
    assert found(text) == [("unused-suppression", 1), ("attention-heads", 2)]


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("ignore[attention-head]", "did you mean `attention-heads`?"),
        ("ignore", "names no rule"),
        ("ignore[syntax]", "nothing to report"),
    ],
)
def test_an_unused_one_says_why(lint, comment, words):
    [finding] = lint(f"seed: 1  # cfglint: {comment}\n")
    assert words in f"{finding['message']} {finding['help']}"


def test_one_for_a_rule_that_did_not_run_is_not_unused(found):
    assert found(f"seed: 1  {IGNORE}\n", "--ignore", "attention-heads") == []


def test_one_in_a_base_is_used_by_a_config_in_another_folder(found):
    files = {
        "base.yaml": f"lr: 0.1\n{HEADS}  {IGNORE}\n",
        "runs/a.yaml": f"_BASE_: ../base.yaml\n{WIDTH}",
    }
    assert found(files) == []


@pytest.mark.parametrize("comment", ["cfglint: disable=duplicate-key", "cfglint-ignore"])
def test_another_linters_spelling_is_pointed_out(lint, comment):
    helps = {f["rule"]: f["help"] for f in lint(f"lr: 1\nlr: 2  # {comment}\n")}
    assert helps.keys() == {"duplicate-key", "unused-suppression"}
    assert helps["unused-suppression"] == "write `# cfglint: ignore[rule-id]`"


def test_prose_about_cfglint_is_no_suppression(found):
    assert found("# cfglint ignores this file's name\nlr: 1\n") == []


def test_a_key_stands_for_its_list_of_plain_values(found):
    text = "lr: 0.1\nepochs: 90\nmilestones:{}\n  - 30\n  - 120\n"
    assert found(text.format("")) == [("milestones", 4)]
    assert found(text.format("  # cfglint: ignore[milestones]")) == []
