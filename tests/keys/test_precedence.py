import json

CODE = """
from dataclasses import dataclass
from typing import Optional

@dataclass
class TrainConfig:
    epochs: int
    resume: Optional[int] = None
    damping: float = 0.0
"""


def named(config):
    settings = 'schema = "train.py:TrainConfig"'
    return {"cfglint.toml": settings, "train.py": CODE, "a.yaml": config}


def test_settings_name_a_class_and_findings_point_at_its_lines(lint):
    findings = lint(named("resume: None\ndampng: 0.1\n"))
    assert sorted((f["rule"], f["line"], f["related"][0]["line"]) for f in findings) == [
        ("missing-key", 1, 6),
        ("unknown-key", 2, 8),
        ("wrong-type", 1, 7),
    ]
    assert {finding["related"][0]["path"] for finding in findings} == {"train.py"}


def test_a_class_describes_each_preset(lint):
    files = named(
        "small: {epochs: 1, lr: 1, batch_size: 1}\nbig: {epochs: x, lr: 1, batch_size: 2}"
    )
    files["train.py"] += "    lr: float = 0.0\n    batch_size: int = 1\n"
    assert [(f["rule"], f["key"]) for f in lint(files)] == [("wrong-type", "big.epochs")]


def test_a_class_that_is_not_there_is_bad_usage(scratch):
    scratch.write(named("epochs: 1\n") | {"train.py": "pass\n"})
    run = scratch.run()
    assert run.status == 2
    assert "TrainConfig" in run.err


def test_the_schema_command_shows_a_class(scratch):
    scratch.write(named("epochs: 1\n"))
    schema = json.loads(scratch.run("schema", "a.yaml").out)
    assert schema["properties"]["resume"]["x-source"] == "train.py:7"


def test_the_projects_code_wins_over_a_shipped_schema(found):
    config = (
        "pipe_parallel_size: 1\nsave_interval: 10\nour_key: 1\nseed: first\n"
        "hidden_size: 8\nnum_layers: 2\n"
    )
    code = """
        from dataclasses import dataclass
        import yaml

        @dataclass
        class Arguments:
            pipe_parallel_size: int = 0
            save_interval: int = 0
            our_key: int = 0
            seed: str = ""
            hidden_size: int = 0
            num_layers: int = 0

        arguments = Arguments(**yaml.safe_load(open("a.yaml")))
    """
    assert found({"a.yaml": config}) == [("unknown-key", 2), ("unknown-key", 3), ("wrong-type", 4)]
    assert found({"train.py": code}) == []
