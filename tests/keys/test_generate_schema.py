"""tools/generate_schema.py, on two releases of a small framework."""

import json
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

FILES = {
    "old/args.py": """
        @dataclass
        class Args:
            steps: int = 1
            mode: Literal["fit", "test"] = "fit"
            legacy: bool = False
    """,
    "new/args.py": """
        @dataclass
        class Args:
            steps: float = 1.0
            mode: Literal["fit", "tune"] = "fit"
            name: str = ""
    """,
    "recipes/kestrel.yaml": """
        title: Kestrel
        from: [args.py:Args]
        keys: {integer: seed, any: extra}
        properties:
          trainer: {like: "other:trainer"}
    """,
    "keys/other.json": '{"properties": {"trainer": {"type": "object"}}}',
}


@pytest.fixture
def generate(scratch):
    path = Path(__file__).parents[2] / "tools/generate_schema.py"
    spec = spec_from_file_location(path.stem, path)
    tool = module_from_spec(spec)
    spec.loader.exec_module(tool)
    tool.RECIPES, tool.SHIPPED = scratch.root / "recipes", scratch.root / "keys"
    scratch.write(FILES)
    return lambda *arguments: tool.main(list(arguments))


def test_the_releases_and_the_recipe_are_united(scratch, generate):
    generate("kestrel", "1.0=old", "2.0=new")
    assert json.loads((scratch.root / "keys/kestrel.json").read_text()) == {
        "title": "Kestrel",
        "type": "object",
        "x-strays": "drift",
        "x-version": "1.0, 2.0",
        "properties": {
            "extra": {},
            "legacy": {"type": "boolean"},
            "mode": {"type": "string", "enum": ["fit", "test", "tune"], "x-strays": "drift"},
            "name": {},
            "seed": {"type": "integer"},
            "steps": {"type": ["integer", "number"]},
            "trainer": {"type": "object"},
        },
    }


def test_the_keys_are_sorted_and_one_to_a_line(scratch, generate):
    generate("kestrel", "2.0=new")
    lines = (scratch.root / "keys/kestrel.json").read_text().splitlines()
    keys = [line.split('"')[1] for line in lines if line.startswith('  "')]
    assert keys == ["extra", "mode", "name", "seed", "steps", "trainer"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["kestrel", "1.0=nowhere"], "no source folder declares args.py:Args"),
        (["kestrel"], "NAME VERSION"),
        (["falcon", "1.0=old"], "NAME VERSION"),
    ],
)
def test_a_failure_is_explained_and_leaves_the_schema_as_it_was(
    scratch, generate, arguments, words
):
    scratch.write({"keys/kestrel.json": "{}"})
    with pytest.raises(SystemExit, match=words):
        generate(*arguments)
    assert (scratch.root / "keys/kestrel.json").read_text() == "{}"
