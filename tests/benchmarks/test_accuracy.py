import json
import subprocess
import sys

import pytest

FAULTY = "lr: 0.1\nlr: 0.2\nepochs: 3\n"


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A repository that stands in for GitHub's, and its two commits: a bug, then the fix."""
    folder = tmp_path / "remote" / "team" / "models.git"
    folder.mkdir(parents=True)
    settings = {
        f"url.{tmp_path / 'remote'}/.insteadOf": "https://github.com/",
        "user.name": "test",
        "user.email": "test@example.invalid",
        "commit.gpgsign": "false",
    }
    monkeypatch.setenv("GIT_CONFIG_COUNT", str(len(settings)))
    for index, (key, value) in enumerate(settings.items()):
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{index}", key)
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{index}", value)

    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=folder, text=True).split()

    git("init", "-q")
    for text in (FAULTY, "lr: 0.2\nepochs: 3\n"):
        (folder / "a.yaml").write_text(text)
        git("add", ".")
        git("commit", "-qm", "Change the config")
    return git("rev-list", "--reverse", "HEAD")


@pytest.fixture
def score(tmp_path, pytestconfig):
    def run(kind, *cases):
        shared = {"repo": "team/models", "path": "a.yaml", "kind": "any", "why": "a reason"}
        path = tmp_path / "cases.jsonl"
        path.write_text("".join(json.dumps(shared | case) + "\n" for case in cases))
        command = [sys.executable, "-m", "benchmarks.accuracy", kind, "--cases", path]
        command += ["--clones", tmp_path / "clones"]
        return subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True).splitlines()

    return run


def test_a_fixed_bug_counts_only_on_its_line(upstream, score):
    miss, tally = score("history", *({"fix": upstream[1], "lines": [line]} for line in (2, 3)))
    assert miss.endswith("a.yaml:3: missed: a reason")
    assert tally == "1 of 2 bugs found"


def test_defects_and_traps_are_tallied_apart(upstream, score):
    labels = [("defect", 1), ("defect", 3), ("fine", 1), ("fine", 2), ("fine", 3)]
    cases = ({"commit": upstream[0], "verdict": kind, "lines": [line]} for kind, line in labels)
    assert score("labels", *cases)[-1] == "1 of 2 defects found, 2 of 3 traps left alone"
