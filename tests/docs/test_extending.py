"""Follows the steps of docs/extending.md."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")


def rules_drawn(folder, *arguments):
    command = [sys.executable, "-m", "cfglint", "--format", "json", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert not done.stderr
    return {finding["rule"] for finding in json.loads(done.stdout)["findings"]}


def test_a_framework_is_added_with_data_files_alone(tmp_path):
    for package in ("cfglint", "rules", "schemas"):
        shutil.copytree(ROOT / package, tmp_path / package)
    steps = re.findall(r"`([\w/]+\.(?:json|yaml))`.*:\n\n   ```\w+\n((?:   .*\n)+?)   ```", PAGE)
    assert len(steps) == 3
    for name, content in steps:
        (tmp_path / name).write_text(re.sub(r"(?m)^   ", "", content))
    drawn = rules_drawn(tmp_path, "run.yaml")
    assert drawn == {"tensor-parallel", "conflicting-keys", "unknown-key"}


def test_the_example_rule_runs(tmp_path):
    (tmp_path / "ours").mkdir()
    (tmp_path / "ours" / "huge_rate.py").write_text(re.search(r"(?s)```python\n(.*?)```", PAGE)[1])
    (tmp_path / "run.yaml").write_text("lr: 30\n")
    assert rules_drawn(tmp_path, "--rules", "ours", "run.yaml") == {"huge-rate"}
