"""Asks git, without letting a repository's own settings run a program or reach the network."""

from __future__ import annotations

import os

# Hooks are given these, and they would outrank the folder that we name.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}  # a partial clone would fetch


def git(folder: str, *arguments: str, feed: bytes | None = None) -> bytes | None:
    """What the command printed, or None if it failed or git is absent."""
    import subprocess

    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATIONS}
    try:
        done = subprocess.run(
            command, input=feed or b"", capture_output=True, check=False, env=inherited | _OFFLINE
        )
    except OSError:
        return None
    return None if done.returncode else done.stdout
