import shutil
import subprocess

import pytest

SHIPPED = ["cfglint", "rules", "schemas"]
METADATA = [".pre-commit-hooks.yaml", "LICENSE", "README.md", "pyproject.toml"]


@pytest.fixture(scope="session")
def git():
    def run(folder, *arguments):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = ["git", *author, "-c", "commit.gpgsign=false", *arguments]
        return subprocess.check_output(command, cwd=folder, text=True).strip()

    return run


@pytest.fixture(scope="session")
def published(tmp_path_factory, pytestconfig, git):
    """A repository of the working tree as it stands, so that a build leaves nothing in ours."""
    folder = tmp_path_factory.mktemp("published")
    for name in SHIPPED:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(pytestconfig.rootpath / name, folder / name, ignore=ignore)
    for name in METADATA:
        shutil.copy(pytestconfig.rootpath / name, folder)
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Publish")
    return folder
