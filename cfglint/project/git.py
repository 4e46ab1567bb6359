"""Asks git, without letting a repository's own settings run a program."""

from __future__ import annotations


def git(folder: str, *arguments: str, feed: bytes | None = None) -> bytes | None:
    """What the command printed, or None if it failed or git is absent."""
    import subprocess

    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    try:
        done = subprocess.run(command, input=feed or b"", capture_output=True, check=False)
    except OSError:
        return None
    return None if done.returncode else done.stdout
