"""A benchmark's command against its script."""

import pytest

FILES = {
    "train.py": "from options import parser\nparser.parse_args()",
    "options.py": """
        import argparse
        PRESETS = "presets.yml"
        parser = argparse.ArgumentParser()
        parser.add_argument("--config", default="small")
        parser.add_argument("--input-files")
        parser.add_argument("--mode", choices=["fit", "test"])
    """,
    "presets.yml": "small: {width: 1}\nlarge_128: {width: 2}\n",
}


def benchmark(command, more=""):
    metric = "  data:\n    loss: {regexp: 'loss (.*)'}\n"
    return {"benchmarks.yml": f"speed:\n  cmd: {command}\n{metric}  {more}"}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("python trian.py", "does not exist"),
        ("python train.py --steps 3", "no flag `--steps`"),
        ("python train.py --mode walk", "fit or test"),
        ("python train.py --config=huge", "no preset `huge`"),
    ],
)
def test_a_command_that_cannot_start_is_reported(lint, command, words):
    [finding] = lint(FILES | benchmark(command))
    assert finding["rule"] == "broken-command"
    assert words in finding["message"]


@pytest.mark.parametrize(
    "command",
    [
        "mpirun --np 2 python train.py --input-file a --mode=fit --config large_128",
        "python train.py --config $PRESET",
        "python -m pytest --steps 3",
        "cd elsewhere && python other.py",
    ],
)
def test_a_command_that_may_start_is_left_alone(found, command):
    assert found(FILES | benchmark(command)) == []


@pytest.mark.parametrize("parameters", ["{size: '128,512'}", "[[size], [128], [512]]"])
def test_every_variant_is_checked(lint, parameters):
    files = benchmark("python train.py --config large_{size}", f"parameters: {parameters}")
    assert [it["message"] for it in lint(FILES | files)] == [
        "there is no preset `large_512` in presets.yml"
    ]


@pytest.mark.parametrize(
    "ending",
    ["parser.parse_known_args()", "import vendor\nvendor.add_flags(parser)\nparser.parse_args()"],
)
def test_where_flags_may_go_elsewhere_only_near_misses_count(found, ending):
    files = FILES | {"train.py": f"from options import parser\n{ending}"}
    assert found(files | benchmark("python train.py --steps 3")) == []
    assert found(benchmark("python train.py --inptu-files a")) == [("broken-command", 2)]


def test_a_list_of_requirements_must_exist(found):
    files = FILES | benchmark("python train.py", "requirements_path: needs.txt")
    assert found(files) == [("broken-command", 5)]
    assert found({"needs.txt": ""}) == []


def test_a_benchmark_file_without_its_repository_is_left_alone(found):
    assert found(benchmark("python train.py")) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_flags_of_a_module_that_is_imported_from_its_package_count(found, encoding):
    script = "from tool import options\noptions.parser.add_argument('--seed')\n"
    files = {
        "train.py": (script + "options.parser.parse_args()\n").encode(encoding),
        "tool/__init__.py": "",
        "tool/options.py": FILES["options.py"],
    }
    assert found(files | benchmark("python train.py --mode fit")) == []
    assert found(benchmark("python train.py --mode walk")) == [("broken-command", 2)]


def test_presets_outside_the_project_stay_out_of_reports(scratch, tmp_path):
    scratch.write(FILES | benchmark("python train.py --config privat_name"))
    (tmp_path / "outside.yml").write_text("private_name: {width: 1}\n")
    (scratch.root / "presets.yml").unlink()
    (scratch.root / "presets.yml").symlink_to(tmp_path / "outside.yml")
    assert "private_name" not in scratch.run("benchmarks.yml").out
