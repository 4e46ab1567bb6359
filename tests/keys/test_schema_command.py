import json

from jsonschema import Draft202012Validator


def printed(scratch, files, *arguments):
    scratch.write(files)
    run = scratch.run("schema", "a.yaml", *arguments)
    assert run.status == 0, run.err
    schema = json.loads(run.out)
    Draft202012Validator.check_schema(schema)
    return schema


def test_a_shipped_schema_comes_with_its_origin(scratch):
    schema = printed(scratch, {"a.yaml": "zero_optimization: {stage: 2}\n"})
    assert "shipped with cfglint: DeepSpeed" in schema["$comment"]
    assert "stage" in schema["properties"]["zero_optimization"]["properties"]


def test_the_users_schema_comes_first(scratch):
    files = {"a.yaml": "zero_optimization: {}\n", "s.json": '{"properties": {"mine": {}}}'}
    schema = printed(scratch, files, "--schema", "s.json")
    assert (schema["$comment"], schema["properties"]) == ("from your schema: s.json", {"mine": {}})


def test_a_defaults_file_gives_each_key_its_line(scratch):
    files = {
        "cfglint.toml": 'defaults-file = "all.yaml"',
        "all.yaml": "epochs: 1\nlr: 0.1\n",
        "a.yaml": "lr: 0.2\n",
    }
    assert printed(scratch, files)["properties"]["lr"] == {"x-source": "all.yaml:2"}


def test_no_schema_is_said_plainly(scratch):
    scratch.write({"a.yaml": "epochs: 3\n"})
    run = scratch.run("schema", "a.yaml")
    assert (run.status, run.out) == (1, "")
    assert "no schema applies" in run.err


def test_a_missing_or_broken_file_is_bad_usage(scratch):
    scratch.write({"broken.yaml": "a: [\n"})
    assert [scratch.run("schema", name).status for name in ("a.yaml", "broken.yaml", ".")] == [
        2
    ] * 3
