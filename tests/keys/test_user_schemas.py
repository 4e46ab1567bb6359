import json

import pytest

SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "required": ["epochs"],
    "properties": {
        "epochs": {"type": "integer", "minimum": 1},
        "schedule": {"enum": ["cosine", "linear", "no"]},
        "tag": {"type": "string", "pattern": "^run-"},
        "resume": {"type": ["integer", "null"]},
        "sizes": {"type": "array", "items": {"type": "integer"}, "maxItems": 2},
        "optimizer": {"$ref": "#/$defs/optimizer"},
        "ema": {"anyOf": [{"$ref": "#/$defs/ema"}, {"type": "boolean"}]},
    },
    "$defs": {
        "optimizer": {
            "type": "object",
            "additionalProperties": False,
            "properties": {"rate": {"type": "number"}, "damping": {"type": "number", "maximum": 1}},
        },
        "ema": {"type": "object", "properties": {"halflife": {"type": "number"}}},
    },
}


@pytest.fixture
def check(lint):
    def run(config, schema=SCHEMA):
        files = {"rules/schema.json": json.dumps(schema), "train.yaml": config}
        return lint(files, "--schema", "rules/schema.json", "train.yaml")

    return run


@pytest.mark.parametrize(
    ("text", "rule", "place", "said"),
    [
        ("shedule: cosine", "unknown-key", (2, 1), "did you mean `schedule`?"),
        ("rate: 0.1", "unknown-key", (2, 1), "belongs under `optimizer`"),
        ("optimizer: {tag: run-1}", "unknown-key", (2, 13), "belongs at the top level"),
        ("ema: {halflfe: 3}", "unknown-key", (2, 7), "did you mean `halflife`?"),
        ("optimizer: {rate: fast}", "wrong-type", (2, 19), "must be a number"),
        ("optimizer: {rate: '0.1'}", "wrong-type", (2, 19), "write `0.1`"),
        ("resume: None", "wrong-type", (2, 9), "write `null`"),
        ("resume: 0.1", "wrong-type", (2, 9), "a whole number"),
        ("resume: 10,000", "wrong-type", (2, 9), "write `10000`"),
        ("tag: 0030", "wrong-type", (2, 6), "the octal number 24"),
        ("tag: no", "wrong-type", (2, 6), 'write `"no"`'),
        ("ema: fast", "wrong-type", (2, 6), "a mapping or true or false"),
        ("sizes: 3", "wrong-type", (2, 8), "write `[3]`"),
        ("sizes: [1, two]", "wrong-type", (2, 12), "an item of `sizes`"),
        ("optimizer:", "wrong-type", (2, 1), "is empty"),
        ("schedule: cosin", "invalid-value", (2, 11), "did you mean `cosine`?"),
        ("schedule: no", "invalid-value", (2, 11), 'write `"no"`'),
        ("optimizer: {damping: 90}", "invalid-value", (2, 22), "90% is written `0.9`"),
        ("tag: first", "invalid-value", (2, 6), "must match `^run-`"),
        ("sizes: [1, 2, 3]", "invalid-value", (2, 8), "at most 2 items, but has 3"),
    ],
)
def test_a_fault_is_one_finding_at_its_key_or_value(check, text, rule, place, said):
    (finding,) = check(f"epochs: 3\n{text}\n")
    assert (finding["rule"], (finding["line"], finding["column"])) == (rule, place)
    assert said in f"{finding['message']} {finding['help']}"


@pytest.mark.parametrize(
    "text",
    [
        "optimizer: {rate: 1e-4}",
        "resume: 4096.0",
        "resume: ${oc.env:STEP}",
        "resume: ???",
        "resume: ${epochs}",
        "sizes: [1, '???']",
        "ema: true",
        "ema: {halflife: 3, anything: 1}",
        "schedule: 'no'",
    ],
)
def test_what_fits_or_cannot_be_known_is_silent(check, text):
    assert check(f"epochs: 3\n{text}\n") == []


def test_a_missing_key_is_named_by_its_path(check):
    schema = {"properties": {"optimizer": {"required": ["lr"]}}}
    (finding,) = check("epochs: 3\noptimizer:\n  name: sgd\n", schema)
    assert (finding["rule"], finding["line"], finding["key"]) == ("missing-key", 2, "optimizer.lr")


def test_a_misspelt_key_is_not_also_missing(check):
    assert [finding["rule"] for finding in check("epohcs: 3\n")] == ["unknown-key"]


def test_a_rename_is_explained(check):
    schema = SCHEMA | {"x-renamed": {"passes": "epochs"}}
    (finding,) = check("passes: 3\n", schema)
    assert finding["message"] == "`passes` was renamed to `epochs`"


def test_keywords_that_only_jsonschema_knows_map_back_too(check):
    schema = {
        "patternProperties": {"^stage": {"type": "integer"}},
        "additionalProperties": False,
        "if": {"required": ["stage1"]},
        "then": {"required": ["stage2"]},
    }
    findings = check("stage1: x\nother: 1\n", schema)
    assert {(f["rule"], f["line"]) for f in findings} == {
        ("missing-key", 1),
        ("wrong-type", 1),
        ("unknown-key", 2),
    }


def test_an_older_draft_keeps_its_meaning(check):
    schema = {
        "$schema": "http://json-schema.org/draft-04/schema#",
        "properties": {"lr": {"minimum": 0, "exclusiveMinimum": True}},
    }
    assert [finding["rule"] for finding in check("lr: 0\n", schema)] == ["invalid-value"]
    assert check("lr: 0.5\n", schema) == []


def test_it_applies_to_a_file_that_is_no_training_config(check):
    schema = {"properties": {"site_name": {"type": "string"}}}
    assert [finding["rule"] for finding in check("site_name: [a]\n", schema)] == ["wrong-type"]


def test_a_reference_reaches_a_neighbouring_file(found):
    files = {
        "s/main.json": '{"properties": {"epochs": {"$ref": "count.yaml"}}}',
        "s/count.yaml": "type: integer",
        "a.yaml": "# yaml-language-server: $schema=s/main.json\nepochs: many\n",
    }
    assert found(files, "a.yaml") == [("wrong-type", 2)]


def test_settings_choose_a_schema_by_glob(lint):
    files = {
        "cfglint.toml": '[schemas]\n"runs/*.yaml" = "schema.json"\n',
        "schema.json": json.dumps(SCHEMA),
        "runs/a.yaml": "epochs: 0\n",
        "other/a.yaml": "epochs: 0\n",
    }
    findings = lint(files, "--select", "invalid-value")
    assert [finding["path"] for finding in findings] == ["runs/a.yaml"]


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        ("gone.json", "{}", "No such file"),
        ("../outside.json", "{}", "outside the project"),
        ("schema.json", '{"type": "integr"}', "not a valid JSON Schema at `type`"),
        ("schema.json", '{"type": ', "line 1"),
        ("schema.json", '{"$ref": "#"}', "unusable"),
        ("schema.json", '{"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/a"}}}', "unusable"),
        ("schema.json", '{"$ref": "other.json"}', "unusable"),
    ],
)
def test_an_unusable_schema_in_a_comment_is_a_finding(lint, path, content, said):
    config = f"# yaml-language-server: $schema={path}\nepochs: 3\n"
    (finding,) = lint({"schema.json": content, "a.yaml": config}, "a.yaml")
    assert finding["rule"] == "broken-schema"
    assert said in finding["message"]


def test_a_schema_at_an_address_is_left_alone(found):
    assert found("# yaml-language-server: $schema=https://example.org/s.json\nepochs: 3\n") == []


def test_an_unusable_schema_on_the_command_line_is_bad_usage(scratch):
    scratch.write({"a.yaml": "epochs: 3\n"})
    run = scratch.run("--schema", "gone.json", "a.yaml")
    assert run.status == 2
    assert "gone.json" in run.err
