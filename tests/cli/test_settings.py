import pytest

from cfglint.project.settings import read_settings

BAD = "hidden_size: 768\nnum_attention_heads: 10\n"
TWO = BAD + "x: 1\nx: 2\n"
HEADS, DUPLICATE = ("attention-heads", 2), ("duplicate-key", 4)


@pytest.mark.parametrize(
    ("settings", "flags", "expected"),
    [
        ("", (), [HEADS, DUPLICATE]),
        ('select = ["duplicate-key"]', (), [DUPLICATE]),
        ('select = ["duplicate-key"]', ("--select", "attention-heads"), [HEADS]),
        ('ignore = ["duplicate-key"]', (), [HEADS]),
        ('ignore = ["duplicate-key"]', ("--ignore", "attention-heads"), []),
        ('ignore = ["duplicate-key"]', ("--select", "duplicate-key"), [DUPLICATE]),
        ('per-file-ignores = {"runs/*" = ["duplicate-key"]}', (), [HEADS]),
        ('per-file-ignores = {"other/*" = ["duplicate-key"]}', (), [HEADS, DUPLICATE]),
        ('severity = {duplicate-key = "note"}', (), [HEADS]),
        ('severity = {duplicate-key = "note"}', ("--min-severity", "note"), [HEADS, DUPLICATE]),
        ("", ("--severity", "attention-heads=note,duplicate-key=note"), []),
        ('exclude = ["runs"]', (), []),
        ("", ("--exclude", "*.yaml"), []),
        ('exclude = ["runs"]', ("runs/a.yaml",), [HEADS, DUPLICATE]),
        ('exclude = ["runs"]', ("--force-exclude", "runs/a.yaml"), []),
    ],
)
def test_settings_and_flags_choose_the_findings(found, settings, flags, expected):
    assert found({"cfglint.toml": settings, "runs/a.yaml": TWO}, *flags) == expected


def test_the_nearest_file_wins_and_a_pyproject_without_our_table_is_passed_over(lint):
    files = {
        "pyproject.toml": '[tool.cfglint]\nignore = ["attention-heads"]',
        "a/pyproject.toml": "[tool.other]\nnote = 'cfglint'",
        "a/x.yaml": BAD,
        "b/cfglint.toml": "\ufeffversion = 1\r\n",
        "b/x.yaml": BAD,
    }
    assert [finding["path"] for finding in lint(files)] == ["b/x.yaml"]


def test_config_names_the_file(found):
    files = {"ci/lint.toml": 'ignore = ["attention-heads"]', "a.yaml": TWO}
    assert found(files, "--config", "ci/lint.toml") == [DUPLICATE]


def test_a_schema_applies_by_glob(found):
    files = {
        "cfglint.toml": 'schemas = {"runs/*.yaml" = "run.schema.json"}',
        "run.schema.json": '{"properties": {"seed": {"type": "integer"}}}',
        "runs/a.yaml": "seed: abc",
        "other.yaml": "\nseed: abc",
    }
    assert found(files) == [("wrong-type", 1)]


@pytest.mark.parametrize(
    ("level", "flags", "is_shown", "status"),
    [
        ("warning", (), True, 1),
        ("warning", ("--fail-on", "error"), True, 0),
        ("warning", ("--min-severity", "error"), False, 0),
        ("warning", ("--exit-zero",), True, 0),
        ("note", (), False, 0),
        ("note", ("--min-severity", "note"), True, 0),
        ("note", ("--fail-on", "note"), True, 1),
    ],
)
def test_what_is_shown_and_what_fails(scratch, level, flags, is_shown, status):
    scratch.write({"a.yaml": BAD})
    run = scratch.run("--severity", f"attention-heads={level}", *flags)
    assert ("[attention-heads]" in run.out, run.status) == (is_shown, status)
    assert (f"1 {level} not shown" in run.out) != is_shown


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("ignor = []", "unknown setting `ignor`; did you mean `ignore`?"),
        ("min_severity = 'note'", "did you mean `min-severity`?"),
        ("ignore = ['duplicate-keys']", "did you mean `duplicate-key`?"),
        ("ignore = 'syntax'", "`ignore` must be a list"),
        ("fail-on = 'fatal'", "must be note, warning or error"),
        ("version = 2", "`version` must be 1"),
        ("version = true", "`version` must be 1"),
        ("ignore = [", "cfglint.toml: "),
        ("[tool.cfglint]\nignore = []", "only pyproject.toml needs"),
        ("rules = 'checks'", "unknown setting `rules`"),
        ("world-size = 8", "unknown setting `world-size`"),
        ("spellings = {lr = 'rate'}", "`spellings.lr` must be a list"),
        ("[models.tiny]\nlayer = 2", "did you mean `layers`?"),
        ("[models.tiny]\nlayers = 2.5", "`models.tiny.layers` must be a whole number"),
        ("machines = {box = 0}", "`machines.box` must be a whole number from 1 up"),
        ("[scaling]\nlaw = 'linear'", "head each with [[scaling]]"),
        ("[[scaling]]\nlaw = 'linear'", "`scaling[1]` needs `reference`"),
        ("[[scaling]]\nlaw = 'log'\nreference = 'a'", "constant, linear, sqrt or per-worker"),
        ("[[invariants]]\ncheck = ' '", "`invariants[1].check` must not be empty"),
        ("ignore = []".encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_settings_are_named(scratch, settings, complaint):
    scratch.write({"cfglint.toml": settings, "a.yaml": BAD})
    run = scratch.run()
    assert (run.status, run.out) == (2, "")
    assert complaint in run.err


def test_bad_settings_are_named_even_with_nothing_to_check(scratch):
    scratch.write({"cfglint.toml": "ignor = []"})
    assert scratch.run().status == 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--select", "syntaxx"], "did you mean `syntax`?"),
        (["--severity", "syntax"], "`severity.syntax` must be"),
        (["--fromat", "json"], "did you mean `--format`?"),
        (["--world-size", "0"], "from 1 up"),
        (["gone.yaml"], "gone.yaml does not exist"),
        (["explian"], "did you mean `cfglint explain`?"),
        (["--config", "gone.toml"], "gone.toml: No such file"),
        (["--config", "pyproject.toml"], "has no [tool.cfglint]"),
        (["-"], "needs --stdin-filename"),
        (["--unsafe-fixes"], "needs --fix or --diff"),
        (["--write-baseline", "b.json", "--since", "main"], "cannot be used with --since"),
        (["--rules", "gone"], "not a folder with Python files"),
    ],
)
def test_bad_arguments_are_named(scratch, arguments, complaint):
    scratch.write({"pyproject.toml": ""})
    run = scratch.run(*arguments)
    assert run.status == 2
    assert complaint in run.err


def test_a_team_s_knowledge_is_read(scratch):
    scratch.write({"cfglint.toml": "[[invariants]]\ncheck = 'a == 1'\nseverity = 'warning'"})
    [invariant] = read_settings("cfglint.toml").values["invariants"]
    assert (invariant["check"], str(invariant["severity"])) == ("a == 1", "warning")
